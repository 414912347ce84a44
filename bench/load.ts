import { setTimeout as sleep } from "node:timers/promises";
import { Pool } from "undici";
import { expectedReply, QUESTION } from "./chains";
import { now } from "./measure";

export interface Shape {
  chunks: number;
  /** Milliseconds between chunks. */
  gap: number;
}

export interface Endpoint {
  url: string;
  headers?: Record<string, string>;
  /** It runs the standard chain. */
  filtered?: boolean;
}

const CONTENT = /"content": ?"([^"]*)"/g;
const SENT = /"sent": ?([\d.]+)/;

/** A reply that was right as far as it went, and ended with an error that names a filter. */
export class BrokenOff extends Error {}

/** Sends streamed turns to one server, and checks each reply. */
export class Load {
  /** The most replies that the chain's outlet has been said to have seen. */
  outletCount = 0;
  private readonly pool: Pool;
  private readonly expected = new Map<number, string>();

  constructor(private readonly endpoint: Endpoint) {
    this.pool = new Pool(new URL(endpoint.url).origin);
  }

  /** Gives the milliseconds to the first token. `delays` gets how late each later read's oldest chunk came. */
  async turn({ chunks, gap }: Shape, delays?: number[]): Promise<number> {
    const { url, headers, filtered = false } = this.endpoint;
    const began = performance.now();
    const { body } = await this.pool.request({
      path: new URL(url).pathname,
      method: "POST",
      headers: { ...headers, "content-type": "application/json" },
      body: JSON.stringify({
        model: "bench",
        stream: true,
        max_tokens: chunks,
        seed: gap,
        messages: [{ role: "user", content: QUESTION }],
      }),
    });
    let first = 0;
    let raw = "";
    await new Promise((resolve, reject) => {
      body.on("end", resolve).on("error", reject);
      body.on("data", (bytes: Buffer) => {
        const text = bytes.toString("latin1");
        raw += text;
        if (!first && text.includes("inlets")) first = performance.now() - began;
        const sent = delays && SENT.exec(text)?.[1];
        // Counted for each chunk, so that a server that sends many at once gains nothing by it.
        if (sent)
          for (
            let at = text.indexOf('"sent"'), delay = now() - Number(sent);
            at !== -1;
            at = text.indexOf('"sent"', at + 1), delay -= gap
          )
            delays.push(delay);
      });
    });

    const reply = Array.from(raw.matchAll(CONTENT), ([, content]) => content).join("");
    const [, count = "#"] = /(\d+) replies/.exec(reply) ?? [];
    this.outletCount = Math.max(this.outletCount, Number(count) || 0);
    if (!this.expected.has(chunks)) this.expected.set(chunks, expectedReply(chunks, filtered));
    const [got, expected = ""] = [reply.replace(`${count} replies`, "# replies"), this.expected.get(chunks)];
    if (got === expected) return first;
    if (expected.startsWith(got) && /"code":"filter_/.test(raw)) throw new BrokenOff(raw.slice(-300));
    throw new Error(`A reply was wrong: ${(reply || raw).slice(0, 300)}`);
  }

  /** Keeps `callers` turns going for `ms`, and gives how many there were and the seconds that they took. */
  async sustain(shape: Shape, callers: number, ms: number): Promise<{ turns: number; seconds: number }> {
    const began = performance.now();
    let turns = 0;
    const caller = async (): Promise<void> => {
      for (; performance.now() - began < ms; turns++) await this.turn(shape);
    };
    await Promise.all(Array.from({ length: callers }, caller));
    return { turns, seconds: (performance.now() - began) / 1000 };
  }

  /** Runs streams that start evenly over `rampMs`, as real ones would not in step, and gives their chunks' delays. */
  async streams(count: number, shape: Shape, rampMs: number): Promise<number[]> {
    const delays: number[] = [];
    const ends = await Promise.allSettled(
      Array.from({ length: count }, (_, i) =>
        sleep((i * rampMs) / count).then(() => this.turn(shape, delays)),
      ),
    );
    for (const end of ends) if (end.status === "rejected") throw end.reason;
    return delays;
  }

  close(): Promise<void> {
    return this.pool.close();
  }
}
