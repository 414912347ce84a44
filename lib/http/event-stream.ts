const KEEP_ALIVE_MS = 15_000;
/** A reader that takes nothing for this long, with data waiting, is treated as gone. */
const STALL_MS = 60_000;
const BUFFER_BYTES = 256 * 1024;

function frames(values: readonly unknown[]): string {
  let text = "";
  for (const value of values) text += `data: ${JSON.stringify(value)}\n\n`;
  return text;
}

/** A response of server-sent events. */
export class EventStream {
  readonly response: Response;
  private controller!: ReadableStreamDefaultController<Uint8Array>;
  private readonly keepAlive = setInterval(() => this.write(": keep-alive\n\n"), KEEP_ALIVE_MS);
  private closed = false;
  private wrote = false;
  private waiting?: { drained: Promise<void>; release(): void };

  /** `onGone` is called if the reader leaves before `close`. */
  constructor(private readonly onGone: () => void) {
    const body = new ReadableStream<Uint8Array>(
      {
        start: (controller) => {
          this.controller = controller;
        },
        pull: () => this.waiting?.release(),
        cancel: () => this.abandon(),
      },
      { highWaterMark: BUFFER_BYTES, size: (chunk) => chunk.length },
    );
    // Next holds the headers back until there is a first chunk.
    setImmediate(() => this.wrote || this.write(": open\n\n"));
    this.response = new Response(body, {
      headers: {
        "content-type": "text/event-stream; charset=utf-8",
        // Without no-transform, Next compresses each chunk. The last header is for nginx.
        "cache-control": "no-cache, no-transform",
        "x-accel-buffering": "no",
      },
    });
  }

  /** Sends values as events in one write. While the reader is behind, returns a promise to wait on. */
  send(values: readonly unknown[]): Promise<void> | undefined {
    return this.write(frames(values));
  }

  /** Sends the last values, followed by `trailer` as it is. */
  close(values: readonly unknown[] = [], trailer = ""): void {
    this.write(frames(values) + trailer);
    if (this.finish()) this.controller.close();
  }

  private write(text: string): Promise<void> | undefined {
    if (this.closed || !text) return;
    this.wrote = true;
    this.controller.enqueue(Buffer.from(text));
    if ((this.controller.desiredSize ?? 0) > 0) return;
    if (!this.waiting) {
      const stall = setTimeout(() => this.abandon(), STALL_MS);
      let resolve = (): void => {};
      const drained = new Promise<void>((done) => {
        resolve = done;
      });
      const release = (): void => {
        clearTimeout(stall);
        this.waiting = undefined;
        resolve();
      };
      this.waiting = { drained, release };
    }
    return this.waiting.drained;
  }

  /** Ends the stream because its reader is gone. */
  abandon(): void {
    if (!this.finish()) return;
    this.controller.error(new DOMException("The reader is gone.", "AbortError"));
    this.onGone();
  }

  private finish(): boolean {
    if (this.closed) return false;
    this.closed = true;
    clearInterval(this.keepAlive);
    this.waiting?.release();
    return true;
  }
}
