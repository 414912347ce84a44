// Runs an action on a finished reply. Text that it writes there passes the filters that check replies.
import { z } from "zod";
import { notFound } from "@/lib/core/errors";
import { listOf } from "@/lib/core/lenient";
import { buttonsOf } from "@/lib/functions/present";
import { holdsReply, inScope } from "@/lib/functions/selection";
import { fixedReply } from "@/lib/providers/round";
import type { OutletMessage } from "@/lib/sdk/types";
import { outletBody, runOutlets } from "./outlet";
import { Reply } from "./reply";
import { streamRound } from "./stream";
import type { Turn } from "./turn";
import type { TextChange } from "./types";

const actionOutput = z.object({ value: z.unknown().optional(), embeds: listOf(z.string()) });
const patches = z.object({ messages: listOf(z.object({ id: z.string(), content: z.string() })) });

/** `messages` ends with the reply. Gives what the action returned, if that holds no text that is unchecked. */
export async function runAction(
  turn: Turn,
  buttonId: string,
  messages: OutletMessage[],
  actionIds: string[],
): Promise<unknown> {
  const { input, trace } = turn;
  const fn = inScope(turn.functions, actionIds, "action").find((one) =>
    buttonsOf(one).some(({ id }) => id === buttonId),
  );
  if (!fn) throw notFound(`The action "${buttonId}"`);
  const action = await turn.start(fn);
  const original = messages.at(-1)?.content ?? "";
  const writing: unknown[] = [];
  const write = (): void => {
    for (const change of action.texts.splice(0)) writing.push(input.screen?.amend(change));
  };
  if (!turn.guarded) action.onText = write;

  const body = outletBody(turn, messages);
  const step = trace.begin("hook", "action", fn.id);
  const called = await action.call(
    "action",
    { body, id: buttonId.slice(fn.id.length + 1) || fn.id },
    (value) => actionOutput.parse(value),
  );
  trace.end(step, called.error);
  await Promise.all(writing);
  if (!called.value) throw called.error;

  const { value, embeds } = called.value;
  if (embeds.length) await input.screen?.show({ type: "embeds", data: { embeds } });
  const content =
    patches.safeParse(value).data?.messages.find(({ id }) => id === input.messageId)?.content ?? original;
  if (content !== original) {
    const appends = content.startsWith(original) && !writing.length && !action.texts.length;
    action.texts.push({ replace: !appends, content: content.slice(appends ? original.length : 0) });
  }
  if (!turn.guarded) {
    write();
    await Promise.all(writing);
    return value;
  }
  const changes = action.texts.splice(0);
  if (changes.length) await input.screen?.amend(await checked(turn, changes, messages));
  return null;
}

async function checked(turn: Turn, changes: TextChange[], messages: OutletMessage[]): Promise<TextChange> {
  const last = changes.findLastIndex(({ replace }) => replace);
  const text = changes
    .slice(Math.max(last, 0))
    .map(({ content }) => content)
    .join("");
  const reply = new Reply(turn, { write: () => undefined, replace() {}, end() {} });
  await streamRound(turn, fixedReply([text]), reply);
  // The other outlets count or decorate replies, and have had this one.
  const checking = turn.with("outlet").filter(({ fn }) => holdsReply(fn));
  const edits = await runOutlets(turn, () => messages.slice(0, -1), reply, checking);
  // Nor is a notice added that the reply has already.
  const added = edits.text.startsWith(reply.text) && edits.text.slice(reply.text.length);
  const repeated = added && (last < 0 ? messages.at(-1)?.content : reply.text)?.includes(added);
  return { replace: last >= 0, content: repeated ? reply.text : edits.text };
}
