import { setImmediate as nextPass } from "node:timers/promises";
import type { PipeResult } from "../../sdk/pipe";
import { OUTPUT_LENGTH, PIPE_AHEAD, type PipeOutput } from "../protocol";
import { within } from "./size";

type Piece = PipeOutput["pieces"][number];

async function* piecesOf(result: PipeResult): AsyncGenerator<Piece> {
  if (result instanceof Response) {
    if (!result.ok)
      throw new Error(`Its server answered ${result.status}: ${(await result.text()).slice(0, 500)}`);
    for await (const body of result.body?.pipeThrough(new TextDecoderStream()) ?? []) yield { body };
    return;
  }
  const many =
    typeof result === "object" && result && (Symbol.iterator in result || Symbol.asyncIterator in result);
  for await (const item of many ? (result as AsyncIterable<unknown>) : [result]) {
    // Copied, because a generator may reuse one object.
    if (item != null)
      yield typeof item === "object"
        ? { chunk: JSON.parse(within(OUTPUT_LENGTH, JSON.stringify(item))) }
        : String(item);
  }
}

/** A pipe that is answering. It runs only a little ahead of what the server has taken. */
export class RunningPipe {
  private readonly pieces: Piece[] = [];
  private length = 0;
  private ending: { error?: unknown } | undefined;
  private stopped = false;
  private wakeReader = (): void => {};
  private readonly writers: (() => void)[] = [];

  constructor(start: () => PipeResult | Promise<PipeResult>) {
    // Later, so that the turn has this object by the time that the pipe emits.
    Promise.resolve()
      .then(() => this.produce(start))
      .then(
        () => this.end({}),
        (error) => this.end({ error }),
      );
  }

  /** Waits for a piece or the end. A failure is thrown after the pieces before it. */
  async take(): Promise<PipeOutput> {
    if (!this.pieces.length && !this.ending) {
      await new Promise<void>((resolve) => {
        this.wakeReader = resolve;
      });
    }
    // What is ready at once travels together.
    await nextPass();
    const failed = this.ending && "error" in this.ending;
    if (failed && !this.pieces.length) throw this.ending?.error;
    this.length = 0;
    this.wakeWriters();
    return { pieces: this.pieces.splice(0), done: Boolean(this.ending) && !failed };
  }

  stop(): void {
    this.stopped = true;
    this.end({});
    this.wakeWriters();
  }

  get running(): boolean {
    return !this.ending;
  }

  /** Resolves once there is room for more. */
  async add(piece: Piece): Promise<void> {
    this.length += within(OUTPUT_LENGTH, typeof piece === "string" ? piece : JSON.stringify(piece)).length;
    this.pieces.push(piece);
    this.wakeReader();
    const full = this.pieces.length >= PIPE_AHEAD.pieces || this.length >= PIPE_AHEAD.characters;
    if (full && !this.stopped) await new Promise<void>((resolve) => this.writers.push(resolve));
  }

  private wakeWriters(): void {
    for (const wake of this.writers.splice(0)) wake();
  }

  private end(ending: { error?: unknown }): void {
    this.ending ??= ending;
    this.wakeReader();
  }

  private async produce(start: () => PipeResult | Promise<PipeResult>): Promise<void> {
    for await (const piece of piecesOf(await start())) {
      await this.add(piece);
      if (this.stopped) return;
    }
  }
}
