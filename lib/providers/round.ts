import { textEvent } from "@/lib/sdk/messages";
import type { StreamEvent, Usage } from "@/lib/sdk/types";
import type { ReasoningRecord } from "./reasoning-record";

export interface Batch {
  events: StreamEvent[];
  /** The model has finished, and the last event is the closing one, with `finish_reason` and usage. */
  done: boolean;
}

/** One call to a model. */
export interface Round {
  /** All chunks that have arrived since the last read. A failure is thrown after the chunks before it. */
  read(): Promise<Batch>;
  /** Ends the call. A read that is waiting, or comes later, rejects with `reason`. */
  cancel(reason: Error): void;
  /** As reported so far, so also for a round that failed. */
  readonly usage: Usage | undefined;
  readonly reasoning?: ReasoningRecord;
}

/** A round whose chunks are all known. */
export class FixedRound implements Round {
  readonly usage = undefined;

  constructor(private readonly events: StreamEvent[]) {}

  async read(): Promise<Batch> {
    return { events: this.events, done: true };
  }

  cancel(): void {}
}

/** A reply of these pieces of text. */
export function fixedReply(pieces: string[]): Round {
  return new FixedRound([
    ...pieces.map(textEvent),
    { choices: [{ index: 0, delta: {}, finish_reason: "stop" }] },
  ]);
}
