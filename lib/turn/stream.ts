import type { SluiceError } from "@/lib/core/errors";
import { assemble } from "@/lib/providers/assemble";
import type { Batch, Round } from "@/lib/providers/round";
import { textEvent } from "@/lib/sdk/messages";
import type { StreamEvent, ToolCall } from "@/lib/sdk/types";
import type { Reply } from "./reply";
import type { RunningFilter } from "./running-filter";
import { asEvents } from "./shapes";
import type { Trace } from "./trace";
import { StreamStep } from "./trace-stream";
import type { Turn } from "./turn";

export interface RoundOutput {
  text: string;
  reasoning: string;
  /** The calls that the turn should run. */
  calls: ToolCall[];
  finishReason: string | undefined;
  record: Round["reasoning"];
}

/** Passes a round's chunks through the `stream` and `flush` hooks into `reply`. */
export async function streamRound(turn: Turn, round: Round, reply: Reply): Promise<RoundOutput> {
  reply.beginRound();
  const stages = turn.chain
    .filter((filter) => filter.has("stream") || filter.has("flush"))
    .map((filter) => new Stage(filter, turn.trace));
  turn.round = round;

  try {
    for (let done = false; !done; ) {
      const batch = await round.read();
      done = batch.done;
      if (done) reply.round.finishReason = batch.events.at(-1)?.choices[0]?.finish_reason ?? undefined;

      if (reply.keepsCalls)
        reply.round.original =
          (reply.round.original ?? "") +
          batch.events.map(({ choices }) => choices[0]?.delta.content ?? "").join("");

      let events = batch.events;
      let failure: SluiceError | undefined;
      const emitted = takeTexts(turn.members, reply);
      if (emitted.length) events = [...emitted, ...events];
      for (const stage of stages) {
        // What passed a filter before it failed still goes through the later ones, but nothing is flushed.
        const output = await stage.pass({ events, done: done && !failure });
        events = output.events;
        failure ??= output.error;
        if (stage.filter.texts.length) events = finishLast([...events, ...takeTexts([stage.filter], reply)]);
      }
      const behind = reply.add(events);
      if (behind) await behind;
      if (failure) throw failure;
    }
  } catch (error) {
    round.cancel(error as Error);
    throw error;
  } finally {
    reply.round.usage ??= round.usage;
    turn.round = undefined;
    for (const { step } of stages) step.end();
  }

  const dropper = reply.substance ? undefined : stages.findLast((stage) => stage.gotSubstance);
  if (dropper) throw dropper.filter.error(400, "filter_dropped_reply", "It dropped the whole reply.");

  const { text, reasoning, calls: pieces, finishReason } = reply.round;
  // A filter may have cut the calls up again.
  const joined =
    reply.keepsCalls && pieces.length
      ? assemble([{ choices: [{ delta: { tool_calls: pieces } }] }])
      : undefined;
  return {
    text,
    reasoning,
    calls: joined?.choices[0]?.message.tool_calls ?? [],
    finishReason,
    record: round.reasoning,
  };
}

/** Text that filters have emitted, as chunks. A replacement clears what came before it. */
function takeTexts(filters: RunningFilter[], reply: Reply): StreamEvent[] {
  let events: StreamEvent[] = [];
  for (const filter of filters) {
    if (!filter.texts.length) continue;
    for (const { replace, content } of filter.texts.splice(0)) {
      if (replace) {
        reply.replace("");
        events = [];
      }
      events.push(textEvent(content));
    }
  }
  return events;
}

interface Output {
  events: StreamEvent[];
  error?: SluiceError;
}

/** One filter's `stream` and `flush` hooks over one round. */
class Stage {
  gotSubstance = false;
  /** It timed out or died, and its errors are skipped: waiting on it for each chunk would stall the reply. */
  private abandoned = false;

  readonly step: StreamStep;
  /** The last failure, also one that is skipped. */
  private failure: SluiceError | undefined;

  constructor(
    readonly filter: RunningFilter,
    private readonly trace: Trace,
  ) {
    this.step = new StreamStep(trace, filter.fn.id);
  }

  async pass({ events, done }: Batch): Promise<Output> {
    const { filter } = this;
    const since = this.trace.now;
    this.gotSubstance ||= events.some(({ choices }) =>
      choices.some(({ delta }) => delta.content || delta.reasoning_content || delta.tool_calls),
    );

    let output: StreamEvent[] = [];
    let rest = events;
    while (rest.length && filter.has("stream") && !this.abandoned) {
      const { value = [], error, failedAt } = await filter.call("stream", rest, asEvents);
      output = output.length ? output.concat(value) : value;
      this.failure = error ?? this.failure;
      if (!error) rest = [];
      else if (!filter.skipsErrors) return this.noted(since, events, output, error);
      else if (failedAt === undefined) this.abandoned = true;
      else {
        output = [...output, rest[failedAt] as StreamEvent];
        rest = rest.slice(failedAt + 1);
      }
    }
    if (rest.length) output = output.concat(rest);

    if (!done || !filter.has("flush") || this.abandoned) return this.noted(since, events, output);
    const { value = [], error } = await filter.call("flush", undefined, asEvents);
    this.failure = error ?? this.failure;
    return this.noted(
      since,
      events,
      finishLast(output.concat(value)),
      filter.skipsErrors ? undefined : error,
    );
  }

  private noted(since: number, given: StreamEvent[], events: StreamEvent[], error?: SluiceError): Output {
    this.step.add(since, given, events, this.failure);
    return { events, error };
  }
}

/** Moves the end of the reply behind text that came after it, so later filters see all the text first. */
function finishLast(events: StreamEvent[]): StreamEvent[] {
  const at = events.findIndex(({ choices }) => choices.some((choice) => choice.finish_reason));
  const finish = events[at];
  if (!finish || at === events.length - 1) return events;
  const texts = finish.choices
    .filter(({ delta }) => Object.keys(delta).length)
    .map(({ index, delta }) => ({ index, delta }));
  return [
    ...events.toSpliced(at, 1, ...(texts.length ? [{ choices: texts }] : [])),
    { ...finish, choices: finish.choices.map((choice) => ({ ...choice, delta: {} })) },
  ];
}
