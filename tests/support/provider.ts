import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import { json } from "node:stream/consumers";

/** One request to the provider, and the means to answer it. */
export class Call {
  /** Resolves when the response has ended, or Sluice has hung up. */
  readonly closed: Promise<unknown>;
  private text = "";

  constructor(
    readonly body,
    readonly headers,
    readonly response: ServerResponse,
  ) {
    this.closed = once(response, "close");
  }

  get isTitle() {
    return /^Write a title/.test(this.body.messages[0]?.content);
  }

  raw(text: string | Buffer) {
    if (!this.response.headersSent) this.response.writeHead(200, { "content-type": "text/event-stream" });
    this.response.write(text);
  }

  event(chunk: object) {
    this.raw(`data: ${JSON.stringify({ id: "c1", model: this.body.model, ...chunk })}\n\n`);
  }

  delta(delta: object) {
    this.event({ choices: [{ index: 0, delta }] });
  }

  say(...pieces: string[]) {
    for (const content of pieces) {
      if (this.body.stream) this.delta({ content });
      else this.text += content;
    }
    return this;
  }

  /** Ends the reply with calls, each a name and its arguments. */
  calls(...calls: [string, object | string][]) {
    const tool_calls = calls.map(([name, given], index) => ({
      index,
      id: `call_${index}`,
      type: "function",
      function: { name, arguments: typeof given === "string" ? given : JSON.stringify(given) },
    }));
    if (this.body.stream) this.delta({ tool_calls });
    this.end("tool_calls", { tool_calls });
  }

  end(finish_reason = "stop", more = {}) {
    const usage = { prompt_tokens: 3, completion_tokens: 4, total_tokens: 7 };
    if (this.body.stream) {
      this.event({ choices: [{ index: 0, delta: {}, finish_reason }] });
      this.event({ choices: [], usage });
      this.response.end("data: [DONE]\n\n");
    } else {
      const message = { role: "assistant", content: this.text, ...more };
      this.json(200, { id: "c1", choices: [{ index: 0, message, finish_reason }], usage });
    }
  }

  json(status: number, body: unknown) {
    this.response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
  }
}

const hello = (call: Call) => call.say("Hello", " there").end();

/** An OpenAI-compatible server on loopback that records its requests and answers as it is told to. */
export class Provider {
  calls: Call[] = [];
  script: (call: Call) => unknown = hello;
  url = "";
  /** The texts that it was asked to embed. */
  embedded: string[] = [];
  private readonly server = createServer(async (request, response) => {
    if (request.url === "/v1/models")
      return response.end(JSON.stringify({ data: this.models.map((id) => ({ id })) }));
    if (request.url === "/v1/embeddings")
      return response.end(JSON.stringify(this.embed(await json(request))));
    if (request.url !== "/v1/chat/completions") return response.writeHead(404).end();
    const call = new Call(await json(request), request.headers, response);
    this.calls.push(call);
    return call.isTitle ? call.say("A generated title").end() : this.script(call);
  });

  constructor(readonly models = ["alpha", "beta"]) {}

  async start() {
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${this.server.address().port}/v1`;
    return this;
  }

  /** It knows one meaning: whether a text is about dogs. Each model's vectors have a length of their own. */
  private embed({ model, input }) {
    this.embedded.push(...input);
    const vector = (text: string) => [
      ...(/dog|puppy/.test(text) ? [1, 0] : [0, 1]),
      ...Array(model.length).fill(0),
    ];
    return { data: input.map((text: string, index: number) => ({ index, embedding: vector(text) })) };
  }

  /** The bodies of the requests so far, those for titles aside. */
  get bodies() {
    return this.calls.filter((call) => !call.isTitle).map((call) => call.body);
  }

  get last() {
    return this.bodies.at(-1);
  }

  /** Every byte that it has been sent. */
  get record() {
    return JSON.stringify(this.calls.map((call) => call.body));
  }

  replies(...pieces: string[]) {
    this.script = (call) => call.say(...pieces).end();
  }

  /** Answers the next requests with these, in order, and later ones as usual. */
  rounds(...scripts: ((call: Call) => unknown)[]) {
    this.script = (call) => (scripts.shift() ?? hello)(call);
  }

  /** What the tools' messages in the last request say. */
  get results(): string[] {
    return this.last.messages.filter(({ role }) => role === "tool").map(({ content }) => content);
  }

  /** The next request, which is left for the test to answer. Later ones get the usual reply. */
  next(): Promise<Call> {
    return new Promise((resolve) => {
      this.script = (call) => {
        this.script = hello;
        resolve(call);
      };
    });
  }

  reset() {
    for (const call of this.calls) call.response.destroy();
    this.calls = [];
    this.script = hello;
  }

  stop() {
    this.server.closeAllConnections();
    this.server.close();
  }
}
