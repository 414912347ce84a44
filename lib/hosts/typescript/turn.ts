import type { Context, Store } from "../../sdk/filter";
import type { Metadata, Model } from "../../sdk/types";
import {
  APPENDING_EVENTS,
  type Caller,
  type HookCall,
  type HookParts,
  REPLACING_EVENTS,
  type TurnContext,
} from "../protocol";
import { flush, request, send } from "./channel";
import { LiveMetadata } from "./live-metadata";
import type { RunningPipe } from "./pipe";
import { program } from "./program";

const store: Store = {
  get: (key) => request(0, "store", { action: "get", key }),
  set: (key, value, options) => request(0, "store", { ...options, action: "set", key, value }),
  increment: (key, options) => request(0, "store", { ...options, action: "increment", key }),
  delete: (key) => request(0, "store", { action: "delete", key }),
};

/** What this host keeps for one turn. */
export class Turn {
  readonly metadata = new LiveMetadata();
  readonly ctx: Context;
  /** Counts aborts, so that a batch of chunks can tell that nobody is waiting for it. */
  aborts = 0;
  /** Each running tool has a signal of its own, by the call's id. */
  readonly tools = new Map<number, AbortController>();
  pipe: RunningPipe | undefined;
  private controller: AbortController | undefined;

  private model: { json: string; value?: Model } = { json: "" };

  constructor(turn: number, { valves, userValves, token, watched }: TurnContext, callerJson: string) {
    const self = this;
    let parsed: Caller | undefined;
    function caller(): Caller {
      if (parsed) return parsed;
      parsed = JSON.parse(callerJson) as Caller;
      parsed.request.headers.authorization = `Bearer ${token}`;
      return parsed;
    }
    // Most hooks use few of these, so each is read when it is first asked for.
    this.ctx = {
      get user() {
        return caller().user;
      },
      get chatId() {
        return caller().chatId;
      },
      get messageId() {
        return caller().messageId;
      },
      get request() {
        return caller().request;
      },
      get model() {
        self.model.value ??= JSON.parse(self.model.json) as Model;
        return self.model.value;
      },
      get metadata() {
        return self.metadata.values as Metadata;
      },
      valves: program.resolve("valves", valves),
      userValves: program.resolve("userValves", userValves),
      task: undefined,
      salt: program.salt,
      state: {},
      store,
      emit: async (event) => {
        const replaces = REPLACING_EVENTS.includes(event?.type);
        // A pipe's text keeps its order and its pace, whichever way it comes.
        if (this.pipe?.running && (replaces || APPENDING_EVENTS.includes(event?.type)))
          return this.pipe.add({ event: JSON.parse(JSON.stringify(event)) });
        if (!watched && !replaces) return;
        send({ type: "request", turn, method: "emit", args: [event] });
        flush();
      },
      ask: async (event) => watched && request(turn, "ask", event),
      complete: (body) => request(turn, "complete", body),
      retrieve: (query, options) => request(turn, "retrieve", { ...options, query }),
      get signal() {
        self.controller ??= new AbortController();
        return self.controller.signal;
      },
    };
  }

  update({ task }: HookCall, [, metadata, model]: HookParts): void {
    if (model) this.model = { json: model };
    if (metadata) this.metadata.receive(metadata);
    this.ctx.task = task;
    // A new call does not inherit the abort of an earlier one.
    if (this.controller?.signal.aborted) this.controller = undefined;
  }

  abort(call: number | undefined): void {
    for (const [id, tool] of this.tools) if (call === undefined || call === id) tool.abort();
    if (call !== undefined && this.tools.has(call)) return;
    this.aborts++;
    this.pipe?.stop();
    this.controller ??= new AbortController();
    this.controller.abort();
  }
}
