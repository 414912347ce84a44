// Traces wait in memory and are written together, so that no turn waits for the database.
import { randomUUID } from "node:crypto";
import { and, desc, eq, gte, inArray, isNotNull, isNull, lt, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { db } from "@/db/client";
import { traces } from "@/db/schema";
import { logFault, notFound } from "@/lib/core/errors";
import { settings } from "@/lib/core/settings";
import { singleton } from "@/lib/core/singleton";
import { Store } from "@/lib/core/store";
import type { StoredFunction } from "@/lib/functions/registry";
import { runningTurns } from "@/lib/turn/running";
import type { Detail } from "@/lib/turn/trace";
import type { Turn } from "@/lib/turn/turn";
import {
  type Roster,
  TRACES_PER_PAGE,
  type TraceRecord,
  type TraceView,
  toRecord,
  toRoster,
  toView,
  withoutText,
} from "./record";

const WRITE_EVERY_MS = 1000;
/** If the database falls this far behind, newer traces are dropped. */
const MAX_WAITING_LENGTH = 64_000_000;
const MAX_KEPT = 200_000;
const DAY_SECONDS = 24 * 3600;

interface Waiting {
  functions: StoredFunction[];
  userId: string;
  /** These two are for turns in a chat. */
  chatId: string | undefined;
  messageId: string | undefined;
  outcome: string;
  data: string;
}

const rosters = new Store("trace-rosters");
const state = singleton("traces", () => ({
  waiting: [] as Waiting[],
  length: 0,
  timer: undefined as NodeJS.Timeout | undefined,
  writing: Promise.resolve(),
  rosters: new WeakMap<StoredFunction[], { key: string; savedAt: number }>(),
}));

export function traceDetail(withText = false): Detail {
  return !settings().TRACE_DAYS ? "times" : withText ? "text" : "outcomes";
}

export function keepTrace(turn: Turn): void {
  if (turn.trace.detail === "times" || state.length > MAX_WAITING_LENGTH) return;
  const { user, chatId, messageId, screen } = turn.input;
  const record = toRecord(turn);
  const data = JSON.stringify(record);
  state.length += data.length;
  state.waiting.push({
    functions: turn.functions,
    userId: user.id,
    chatId: screen && chatId,
    messageId: screen && messageId,
    outcome: record.outcome,
    data,
  });
  state.timer ??= setTimeout(writeTraces, WRITE_EVERY_MS).unref();
}

/** Resolves once all traces so far are stored, or lost. */
export function writeTraces(): Promise<void> {
  clearTimeout(state.timer);
  state.timer = undefined;
  const batch = state.waiting.splice(0);
  state.writing = state.writing
    .then(() => insert(batch))
    .catch(logFault)
    .finally(() => {
      for (const { data } of batch) state.length -= data.length;
    });
  return state.writing;
}

async function insert(batch: Waiting[]): Promise<void> {
  if (!batch.length) return;
  const keys = new Map<StoredFunction[], string>();
  for (const functions of new Set(batch.map((one) => one.functions)))
    keys.set(functions, await rosterKey(functions));
  // One parameter for each column costs far less than one for each value. No value has a line end.
  const column = (value: (one: Waiting) => string | undefined): SQL =>
    sql`string_to_array(${batch.map(value).join("\n")}, chr(10), '')`;
  const columns = [
    column(({ functions }) => keys.get(functions)),
    ...(["userId", "chatId", "messageId", "outcome", "data"] as const).map((key) =>
      column((one) => one[key]),
    ),
  ];
  await db().execute(sql`insert into ${traces} (roster, user_id, chat_id, message_id, outcome, data)
    select * from unnest(${sql.join(columns, sql`, `)})`);
}

async function rosterKey(functions: StoredFunction[]): Promise<string> {
  const known = state.rosters.get(functions);
  if (known && Date.now() - known.savedAt < DAY_SECONDS * 1000) return known.key;
  const key = randomUUID();
  await rosters.set(key, toRoster(functions), { ttl: (settings().TRACE_DAYS + 2) * DAY_SECONDS });
  state.rosters.set(functions, { key, savedAt: Date.now() });
  return key;
}

export const traceQuery = z.object({
  source: z.enum(["api", "chat"]).optional(),
  problems: z.stringbool().default(false),
  /** The id of the last one on the page before. */
  before: z.coerce.number().int().optional(),
});

export type TraceSummary = Pick<TraceRecord, "time" | "ms" | "user" | "model" | "outcome"> & {
  id: number;
  source: "api" | "chat";
};

export async function listTraces({
  source,
  problems,
  before,
}: z.infer<typeof traceQuery>): Promise<TraceSummary[]> {
  await writeTraces();
  const rows = await db()
    // A record's steps come after all that a list shows, and may be large.
    .select({
      id: traces.id,
      chatId: traces.chatId,
      head: sql<string>`split_part(left(${traces.data}, 20000), ',"steps":', 1)`,
    })
    .from(traces)
    .where(
      and(
        source && (source === "api" ? isNull : isNotNull)(traces.chatId),
        problems ? inArray(traces.outcome, ["refused", "failed"]) : undefined,
        before ? lt(traces.id, before) : undefined,
      ),
    )
    .orderBy(desc(traces.id))
    .limit(TRACES_PER_PAGE);
  return rows.map(({ id, chatId, head }) => {
    const { time, ms, user, model, outcome } = JSON.parse(`${head}}`) as TraceRecord;
    return { id, source: chatId ? "chat" : "api", time, ms, user, model, outcome };
  });
}

/** By its own id, or by that of a chat's reply. Its text is only for the admin whose chat it is. */
export async function getTrace(readerId: string, id: string): Promise<TraceView> {
  const shown = (view: TraceView, userId: string): TraceView =>
    userId === readerId ? view : withoutText(view);
  const live = [...runningTurns].find(
    ({ input, trace }) => input.screen && input.messageId === id && trace.detail !== "times",
  );
  if (live) return shown(toView(toRecord(live), toRoster(live.functions)), live.input.user.id);
  await writeTraces();
  const [row] = await db()
    .select()
    .from(traces)
    .where(/^\d{1,15}$/.test(id) ? eq(traces.id, Number(id)) : eq(traces.messageId, id))
    // Those of actions on the reply come later.
    .orderBy(traces.id)
    .limit(1);
  if (!row) throw notFound("The trace");
  return shown(toView(JSON.parse(row.data), ((await rosters.get(row.roster)) ?? []) as Roster), row.userId);
}

export async function deleteTraces(of: { chatId: string } | { userId: string }): Promise<void> {
  // A turn that is ending now must not leave its trace behind.
  for (const { input, trace } of runningTurns)
    if ("chatId" in of ? input.chatId === of.chatId : input.user.id === of.userId) trace.detail = "times";
  await writeTraces();
  await db()
    .delete(traces)
    .where("chatId" in of ? eq(traces.chatId, of.chatId) : eq(traces.userId, of.userId));
}

/** Ids rise with time, so this reads only the rows that it deletes. */
export async function deleteOldTraces(): Promise<void> {
  const fresh = gte(traces.createdAt, new Date(Date.now() - settings().TRACE_DAYS * DAY_SECONDS * 1000));
  const firstFresh = sql`(select id from ${traces} where ${fresh} order by id limit 1)`;
  const next = sql`(select max(id) + 1 from ${traces})`;
  await db()
    .delete(traces)
    .where(lt(traces.id, sql`greatest(coalesce(${firstFresh}, ${next}), ${next} - ${MAX_KEPT})`));
}
