// Runs a function that need not be saved, through the same turn as live traffic.
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { badRequest } from "@/lib/core/errors";
import { fetchOfferings } from "@/lib/functions/pipes";
import { buttonsOf } from "@/lib/functions/present";
import type { StoredFunction } from "@/lib/functions/registry";
import type { LogLine } from "@/lib/hosts/log";
import type { FunctionType, ToolSpec } from "@/lib/hosts/protocol";
import { allModelRecords } from "@/lib/models/records";
import { EchoRound } from "@/lib/providers/echo";
import { fixedReply, type Round } from "@/lib/providers/round";
import type { Body, UiEvent } from "@/lib/sdk/types";
import type { CallRecord } from "@/lib/tools/types";
import { type TraceView, toRecord, toRoster, toView } from "@/lib/traces/record";
import { runAction } from "@/lib/turn/action";
import { browserMetadata } from "@/lib/turn/params";
import { runTurn, runWithoutModel } from "@/lib/turn/run-turn";
import { toOutletMessage } from "@/lib/turn/shapes";
import { runCalls } from "@/lib/turn/tool-calls";
import { toolsOf } from "@/lib/turn/tools";
import { Turn } from "@/lib/turn/turn";
import type { ChatTurnInput, Screen, TextChange, TurnInput } from "@/lib/turn/types";
import type { Draft, Sample } from "./sample";
import { Copies } from "./trial";

export type Caller = Pick<TurnInput, "user" | "request" | "signal">;

export interface Tried {
  type: FunctionType;
  tools: ToolSpec[];
  trace: TraceView;
  /** What the user would get. */
  output: string;
  events: UiEvent[];
  log: LogLine[];
}

interface Ran {
  turn: Turn;
  output: string;
}

const MAX_EVENTS = 200;
/** Printed lines travel apart from a hook's result, and may come just after it. */
const LOG_WAIT_MS = 20;

export async function tryFunction(draft: Draft, sample: Sample, caller: Caller): Promise<Tried> {
  const copies = new Copies();
  try {
    const fn = await copies.ofDraft(draft, sample);
    const events: UiEvent[] = [];
    const input = await inputFor(fn, sample, caller, await copies.around(fn, sample.chain));
    const run = { filter: converse, pipe: askPipe, action: press, tool: callTool }[fn.shape.type];
    const { turn, output } = await run({ ...input, screen: recorder(events, sample.answer) }, fn, sample);
    await sleep(LOG_WAIT_MS);
    const trace = toView(toRecord(turn), toRoster(turn.functions));
    return { type: fn.shape.type, tools: fn.shape.tools, trace, output, events, log: copies.log.recent() };
  } finally {
    await copies.remove();
  }
}

async function inputFor(
  fn: StoredFunction,
  sample: Sample,
  caller: Caller,
  functions: StoredFunction[],
): Promise<ChatTurnInput> {
  const { model, messages } = sample;
  const { params, ...fields } = sample.body;
  const defaults = (await allModelRecords()).get(model)?.meta.defaultFilterIds ?? [];
  const transcript = messages.map((message, i) => toOutletMessage(message, `message-${i}`));
  const chatId = `local:${randomUUID()}`;
  const metadata = browserMetadata(caller.user, chatId, transcript.at(-1));
  return {
    ...caller,
    modelId: model,
    filterIds: [...new Set([...(sample.filter_ids ?? defaults), ...(fn.shape.toggle ? [fn.id] : [])])],
    chatId,
    messageId: "reply",
    metadata: { ...metadata, tool_ids: fields.tool_ids ?? [] },
    detail: "text",
    trial: { functions, userValves: { [fn.id]: sample.user_valves } },
    respond: responderFor(sample),
    params,
    body: { stream: true, features: metadata.features, ...fields, model, messages },
    transcript: () => transcript,
  };
}

function responderFor({ responder, reply, chunk_size }: Sample): ((payload: Body) => Round) | undefined {
  if (responder === "model") return undefined;
  if (responder === "echo") return (payload) => new EchoRound(payload, 0);
  const pieces = reply.match(new RegExp(`[^]{1,${Math.min(chunk_size, 100_000)}}`, "gu")) ?? [];
  return () => fixedReply(pieces);
}

function recorder(events: UiEvent[], answer: string): Screen {
  const show = async (event: UiEvent): Promise<void> =>
    void (events.length < MAX_EVENTS && events.push(event));
  return {
    show,
    amend: async () => {},
    approve: async () => true,
    async ask(event) {
      await show(event);
      return answer !== "" && (event.type === "confirmation" || answer);
    },
  };
}

async function converse(input: ChatTurnInput): Promise<Ran> {
  let output = "";
  const turn = await runTurn(input, {
    write: () => undefined,
    replace() {},
    end({ text }) {
      output = text;
    },
  });
  return { turn, output };
}

async function askPipe(input: ChatTurnInput, fn: StoredFunction, sample: Sample): Promise<Ran> {
  const offerings = await fetchOfferings(fn);
  const offering = offerings.find(({ id }) => id === sample.model) ?? offerings[0];
  if (!offering) throw badRequest("The pipe lists no models.");
  const model = { id: offering.id, offering, record: (await allModelRecords()).get(offering.id) };
  return converse({ ...input, model, respond: undefined, body: { ...input.body, model: model.id } });
}

/** For what is no conversation: `work` gets a turn that is planned. */
async function inTurn(input: TurnInput, work: (turn: Turn) => Promise<unknown>): Promise<Turn> {
  const turn = new Turn(input);
  // A failure is in the trace.
  await runWithoutModel(turn, work).catch(() => {});
  return turn;
}

async function press(input: ChatTurnInput, fn: StoredFunction, sample: Sample): Promise<Ran> {
  let output = sample.reply;
  const amend = async ({ replace, content }: TextChange): Promise<void> => {
    output = replace ? content : output + content;
  };
  const messages = [...input.transcript(), { id: input.messageId, role: "assistant", content: output }];
  const button = sample.tool ? `${fn.id}.${sample.tool}` : (buttonsOf(fn)[0]?.id ?? "");
  const screen = input.screen && { ...input.screen, amend };
  const turn = await inTurn({ ...input, screen }, (planned) => runAction(planned, button, messages, []));
  return { turn, output };
}

async function callTool(input: ChatTurnInput, fn: StoredFunction, sample: Sample): Promise<Ran> {
  const name = sample.tool || (fn.shape.tools[0]?.name ?? "");
  const call: CallRecord = { id: "call", name, arguments: sample.arguments || "{}", state: "running" };
  const turn = await inTurn(input, async (planned) => {
    planned.payload = input.body;
    const tools = toolsOf(await planned.start(fn));
    await runCalls(planned, new Map(tools.map((tool) => [tool.name, tool])), [call], async () => {});
  });
  return { turn, output: call.result ?? "" };
}
