import { createParser } from "eventsource-parser";
import { applyEvent, type ChatState } from "../../lib/chats/events";
import { contentOf } from "../../lib/chats/message";

export const PASSWORD = "correct horse battery";

/** A response of server-sent events, read as it arrives. */
class Events {
  /** Every byte so far. */
  raw = "";
  readonly events = [];
  readonly ended: Promise<unknown>;
  private wake = () => {};
  private done = false;

  constructor(
    response: Response,
    readonly close: () => void,
  ) {
    const parser = createParser({
      onEvent: ({ data }) => data !== "[DONE]" && this.events.push(JSON.parse(data)),
    });
    const write = (text: string) => {
      this.raw += text;
      parser.feed(text);
      this.wake();
    };
    this.ended = response.body
      .pipeThrough(new TextDecoderStream())
      .pipeTo(new WritableStream({ write }))
      .catch(() => {})
      .then(() => {
        this.done = true;
        this.wake();
      });
  }

  /** The text of a completion's chunks. */
  get text(): string {
    return this.events.map((event) => event.choices?.[0]?.delta.content ?? "").join("");
  }

  /** A followed chat, as a browser would have it. */
  get chat(): ChatState | undefined {
    return this.events.reduce(applyEvent, undefined);
  }

  get reply() {
    const message = this.chat?.messages.at(-1);
    return message && { ...message, text: contentOf(message) };
  }

  async until(condition: (events: this) => unknown) {
    while (!condition(this)) {
      if (this.done) throw new Error(`The stream ended first: ${this.raw}`);
      await new Promise<void>((resolve) => {
        this.wake = resolve;
      });
    }
    return this;
  }
}

const asBody = (given: string | object) => ({
  model: "alpha",
  messages: [{ role: "user", content: typeof given === "string" ? given : "Hi" }],
  ...(typeof given === "object" && given),
});

/** Calls Sluice as one account. */
export class Client {
  constructor(
    readonly url: string,
    readonly token = "",
    readonly id = "",
    readonly email = "",
  ) {}

  fetch(path: string, body?: unknown, init: RequestInit = {}) {
    return fetch(this.url + path, {
      method: body === undefined ? "GET" : "POST",
      body: typeof body === "string" || body instanceof Uint8Array ? body : JSON.stringify(body),
      ...init,
      headers: { ...(this.token && { authorization: `Bearer ${this.token}` }), ...init.headers },
    });
  }

  /** The status, and beside it the keys of the answer. */
  async try(path: string, body?: unknown, init?: RequestInit) {
    const response = await this.fetch(path, body, init);
    return { ...(await response.json()), status: response.status };
  }

  /** The answer of a call that must succeed. */
  async call(path: string, body?: unknown, method?: string) {
    const response = await this.fetch(path, body, method && { method });
    const json = await response.json();
    if (!response.ok) throw new Error(`${path} answered ${response.status}: ${json.detail}`);
    return json;
  }

  delete(path: string) {
    return this.call(path, undefined, "DELETE");
  }

  async upload(name: string, content: string | Buffer, query = "?process_in_background=false") {
    const body = new FormData();
    body.append("file", new Blob([content]), name);
    return (await this.fetch(`/api/v1/files/${query}`, {}, { body })).json();
  }

  async events(path: string, body?: unknown) {
    const stop = new AbortController();
    const response = await this.fetch(path, body, { signal: stop.signal });
    if (!response.ok) throw new Error(`${path} answered ${response.status}: ${await response.text()}`);
    return new Events(response, () => stop.abort());
  }

  async complete(given: string | object = "Hi") {
    const answer = await this.try("/api/chat/completions", asBody(given));
    return { ...answer, text: answer.choices?.[0].message.content };
  }

  stream(given: string | object = "Hi") {
    return this.events("/api/chat/completions", { ...asBody(given), stream: true });
  }

  async streamed(given: string | object = "Hi") {
    const events = await this.stream(given);
    await events.ended;
    return events;
  }

  /** Sends a message as the browser does, and follows its chat. */
  async send(content: string | undefined, more: object = {}) {
    const { chat_id } = await this.call("/api/v1/chats/send", { model: "alpha", content, ...more });
    return Object.assign(await this.events(`/api/v1/chats/${chat_id}/events`), { chat_id });
  }

  /** The same, until the reply has ended. */
  async chat(content: string | undefined, more: object = {}) {
    const events = await this.send(content, more);
    await events.until(({ reply }) => reply && reply.state !== "streaming");
    events.close();
    return events;
  }
}
