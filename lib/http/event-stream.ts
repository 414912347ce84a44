import type { ServerResponse } from "node:http";

const KEEP_ALIVE_MS = 15_000;
/** A reader that takes nothing for this long, with data waiting, is treated as gone. */
const STALL_MS = 60_000;

function frames(values: readonly unknown[]): string {
  let text = "";
  for (const value of values) text += `data: ${JSON.stringify(value)}\n\n`;
  return text;
}

/** A response of server-sent events. */
export class EventStream {
  private readonly keepAlive: NodeJS.Timeout;
  private drained: Promise<void> | undefined;

  constructor(private readonly response: ServerResponse) {
    response.writeHead(200, {
      "content-type": "text/event-stream; charset=utf-8",
      // The last two keep proxies from compressing and from buffering.
      "cache-control": "no-cache, no-transform",
      "x-accel-buffering": "no",
    });
    this.keepAlive = setInterval(() => {
      if (response.destroyed) clearInterval(this.keepAlive);
      else response.write(": keep-alive\n\n");
    }, KEEP_ALIVE_MS);
  }

  /** Sends values as events in one write. While the reader is behind, returns a promise to wait on. */
  send(values: readonly unknown[]): Promise<void> | undefined {
    const { response } = this;
    if (!values.length || response.destroyed || response.write(frames(values))) return;
    this.drained ??= new Promise((resolve) => {
      const stall = setTimeout(() => response.destroy(), STALL_MS);
      const release = (): void => {
        clearTimeout(stall);
        response.off("drain", release).off("close", release);
        this.drained = undefined;
        resolve();
      };
      response.on("drain", release).on("close", release);
    });
    return this.drained;
  }

  /** Sends the last values, followed by `trailer` as it is. */
  close(values: readonly unknown[], trailer: string): void {
    clearInterval(this.keepAlive);
    this.response.end(frames(values) + trailer);
  }
}
