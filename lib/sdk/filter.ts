import { z } from "zod";
import type { Awaitable, Described, Nothing } from "./function";
import type { Tools } from "./tools";
import type {
  Body,
  Chunk,
  Completion,
  Metadata,
  Model,
  OutletBody,
  RequestInfo,
  StreamEvent,
  UiEvent,
  User,
} from "./types";

/** Values that outlive a turn, private to one function and kept in the database. `ttl` is in seconds. */
export interface Store {
  get<T = unknown>(key: string): Promise<T | undefined>;
  set(key: string, value: unknown, options?: { ttl?: number }): Promise<void>;
  /** Adds `by` (default 1) atomically and returns the sum. `ttl` counts from the first increment. */
  increment(key: string, options?: { ttl?: number; by?: number }): Promise<number>;
  delete(key: string): Promise<void>;
}

type Values = Record<string, unknown>;

export interface Context<Valves = Values, UserValves = Values> {
  valves: Valves;
  userValves: UserValves;
  user: User;
  model: Model;
  /** Shared by all hooks of the turn. JSON values written here reach every later filter. */
  metadata: Metadata;
  /** Empty on API calls that name no chat. */
  chatId: string;
  messageId: string;
  /** Set when `request` runs for something other than the user's message, such as `"title_generation"`. */
  task: string | undefined;
  request: RequestInfo;
  /** Private to this function and this turn. */
  state: Values;
  /** A secret for keyed hashes. It is this function's own, and the same on every replica and in Try it. */
  salt: string;
  store: Store;
  /** Shows something in the chat. Does nothing on API calls. */
  emit(event: UiEvent): Promise<void>;
  /** Asks the user. Gives `false` if they decline, take ten minutes, or cannot be asked. */
  ask(event: UiEvent): Promise<unknown>;
  /** Calls a model as this user, through the `request` hooks. */
  complete(body: Body): Promise<Completion>;
  /** Passages from the turn's files, or from `files`, with this user's rights. */
  retrieve(
    query: string,
    options?: { k?: number; files?: { type: string; id: string; context?: string }[] },
  ): Promise<Chunk[]>;
  /** Aborted on Stop or time-out. */
  signal: AbortSignal;
}

export type StreamResult = StreamEvent | StreamEvent[] | null | Nothing;

export interface Hooks<C = Context> {
  /** Runs once, before anything else. Throw to refuse the message. */
  inlet?(body: Body, ctx: C): Awaitable<Body | Nothing>;
  /** Runs on the payload of every call to a model, titles included. */
  request?(body: Body, ctx: C): Awaitable<Body | Nothing>;
  /** Runs on each chunk of the reply. Return it, several, or nothing to drop it. */
  stream?(event: StreamEvent, ctx: C): Awaitable<StreamResult>;
  /** Runs when the model has finished. Return what `stream` held back. */
  flush?(ctx: C): Awaitable<StreamResult>;
  /** Runs once on the finished reply, also after Stop. */
  outlet?(body: OutletBody, ctx: C): Awaitable<OutletBody | Nothing>;
}

export interface Filter<
  V extends z.ZodObject = z.ZodObject,
  U extends z.ZodObject = z.ZodObject,
  Inputs = Record<string, z.ZodObject>,
> extends Described<V, U>,
    Hooks<Context<z.output<V>, z.output<U>>> {
  /** Lets users switch the filter on and off in each chat. Otherwise it always runs. */
  toggle?: boolean;
  /** The filter deals with the turn's files itself: their references are removed after the inlets. */
  fileHandler?: boolean;
  /** Offered to the model whenever the filter runs. */
  tools?: Tools<Inputs, Context<z.output<V>, z.output<U>>>;
}

export function defineFilter<V extends z.ZodObject, U extends z.ZodObject, Inputs>(
  filter: Filter<V, U, Inputs>,
): Filter<V, U, Inputs> {
  return filter;
}

/** A text valve that is typed into a masked field and never sent back to a browser. */
export function secret(): z.ZodString {
  return z.string().meta({ input: { type: "password" } });
}
