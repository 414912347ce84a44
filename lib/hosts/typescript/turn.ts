import type { Context, Store } from "../../sdk/filter";
import type { Metadata, Model } from "../../sdk/types";
import { APPENDING_EVENTS, type HookCall, REPLACING_EVENTS, type TurnContext } from "../protocol";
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

  constructor(turn: number, { valves, userValves, watched, ...given }: TurnContext) {
    const signal = (): AbortSignal => {
      this.controller ??= new AbortController();
      return this.controller.signal;
    };
    this.ctx = {
      ...given,
      valves: program.resolve("valves", valves),
      userValves: program.resolve("userValves", userValves),
      model: {} as Model,
      metadata: this.metadata.values as Metadata,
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
        return signal();
      },
    };
  }

  update({ model, metadata, task }: HookCall): void {
    if (model) this.ctx.model = model;
    if (metadata) this.metadata.apply(metadata);
    this.ctx.task = task;
  }

  abort(call: number | undefined): void {
    for (const [id, tool] of this.tools) if (call === undefined || call === id) tool.abort();
    if (call !== undefined && this.tools.has(call)) return;
    this.aborts++;
    this.pipe?.stop();
    this.controller ??= new AbortController();
    this.controller.abort();
  }

  /** A new call does not inherit the abort of an earlier one. */
  renewSignal(): void {
    if (this.controller?.signal.aborted) this.controller = undefined;
  }
}
