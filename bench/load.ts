import { Pool } from "undici";

export interface Shape {
  chunks: number;
  /** Milliseconds between chunks. */
  gap: number;
  /** Earlier messages in the request, of 500 characters each. */
  history?: number;
}

/** Sends streamed turns to one server. */
export class Load {
  private readonly pool: Pool;
  private readonly bodies = new WeakMap<Shape, string>();

  constructor(
    url: string,
    private readonly token = "",
  ) {
    this.pool = new Pool(url);
  }

  /** Runs one turn, checks that all of it arrived, and gives the milliseconds to its first token. */
  async turn(shape: Shape): Promise<number> {
    const began = performance.now();
    const headers = { authorization: `Bearer ${this.token}` };
    const { body } = await this.pool.request({
      path: "/v1/chat/completions",
      method: "POST",
      headers,
      body: this.bodyFor(shape),
    });
    let first = 0;
    let text = "";
    for await (const bytes of body) {
      text += bytes;
      if (!first && text.includes('"content"')) first = performance.now() - began;
    }
    const whole = text.split('"content"').length > shape.chunks && text.includes('"finish_reason":"stop"');
    if (!whole) throw new Error(`A reply was incomplete: ${text.slice(-300)}`);
    return first;
  }

  /** Keeps `callers` turns going for `ms`, and gives the turns per second. */
  async sustain(shape: Shape, callers: number, ms: number): Promise<number> {
    const began = performance.now();
    let turns = 0;
    const caller = async (): Promise<void> => {
      for (; performance.now() - began < ms; turns++) await this.turn(shape);
    };
    await Promise.all(Array.from({ length: callers }, caller));
    return (turns * 1000) / (performance.now() - began);
  }

  close(): Promise<void> {
    return this.pool.close();
  }

  private bodyFor(shape: Shape): string {
    const { chunks, gap, history = 0 } = shape;
    const message = (_: unknown, i: number): object => ({
      role: (history - i) % 2 ? "assistant" : "user",
      content: `word ${i} `.repeat(100).slice(0, 500),
    });
    const body =
      this.bodies.get(shape) ??
      JSON.stringify({
        model: "bench",
        stream: true,
        chunks,
        gap,
        messages: Array.from({ length: history + 1 }, message),
      });
    this.bodies.set(shape, body);
    return body;
  }
}
