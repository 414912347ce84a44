// The server and a host exchange lines of JSON, each one of these messages. The host reads from file
// descriptor 3 and writes to 4. Its standard output and error are the function's log.
// The large parts of a hook's call and of its result follow the message on its line, each after a tab. So they
// are written once for all hosts, read only by those that use them, and not sent back if they are unchanged.
import type { JsonObject } from "../core/json";
import type { Body, RequestInfo, UiEvent, User } from "../sdk/types";

export const HOOKS = ["inlet", "request", "stream", "flush", "outlet"] as const;
export type Hook = (typeof HOOKS)[number];
export const isFilterHook = (name: string): boolean => (HOOKS as readonly string[]).includes(name);
export type Language = "typescript" | "python";
export type FunctionType = "filter" | "pipe" | "action" | "tool";
/** Toolkits have pages and routes of their own, and all other types share theirs. */
export type Kind = "functions" | "tools";
export const kindOf = (type: FunctionType): Kind => (type === "tool" ? "tools" : "functions");
export type ValveKind = "valves" | "userValves";

/** A valve class or object as JSON Schema. */
export interface ValveSchema {
  properties?: Record<string, JsonObject>;
  required?: string[];
  [key: string]: unknown;
}

export interface ToolSpec {
  name: string;
  description: string;
  /** JSON Schema. */
  parameters: JsonObject;
  needsApproval: boolean;
}

/** What the model reads of a tool's page. */
export const HTML_SHOWN = {
  status: "success",
  code: "ui_component",
  message: "The result is shown to the user.",
};

/** What a host finds in a function. */
export interface Shape {
  type: FunctionType;
  tools: ToolSpec[];
  hooks: Hook[];
  toggle: boolean;
  icon?: string;
  fileHandler: boolean;
  /** A pipe that is several models. */
  manifold?: boolean;
  /** An action's buttons, if it has several. */
  actions?: { id: string; name?: string; icon?: string }[];
  /** A tool, or its `stream` or `flush` hook, wants the round's request. */
  readsBody?: boolean;
  /** `title`, `description` and whatever else the source says about itself. */
  manifest: Record<string, string>;
  valves: ValveSchema | null;
  userValves: ValveSchema | null;
  /** The source shows that the outlet does no more than read the reply or add to its end. */
  outletOnlyAppends: boolean;
}

/** Sent with a turn's first call to a host, which keeps it until `end`. */
export interface TurnContext {
  valves: JsonObject;
  userValves: JsonObject;
  /** For the request's `authorization` header. */
  token: string;
  /** False when nobody would see an event. */
  watched: boolean;
}

export interface Caller {
  user: User;
  chatId: string;
  messageId: string;
  request: RequestInfo;
}

/**
 * Each is JSON, or empty if the host has seen its present value. The input is a body; for `stream` a list of
 * events; for a tool `{ name, args }`; for an action `{ body, id }`. The metadata is a `MetadataPatch`.
 */
export type HookParts = [input: string, metadata: string, model: string, caller: string];

/** Changes to the top-level keys of a turn's metadata. */
export interface MetadataPatch {
  set: JsonObject;
  unset: string[];
}

export interface HookCall {
  type: "hook";
  turn: number;
  /** `pipe` starts a pipe, and it and `more` are answered with a `PipeOutput`. */
  hook: Hook | "tool" | "pipe" | "more" | "action";
  task?: string;
  context?: TurnContext;
  /** The round's request, for a host that wants it and has not seen it. */
  body?: Body;
  /** The host had no other call, so this one's time has begun, and it need not say so. */
  alone?: boolean;
}

/** A host starts calls in the order that they arrive, and answers each with `done`. */
export type Call =
  | { type: "load"; name: string; source: string; salt: string }
  | { type: "describe" }
  | { type: "validate"; kind: ValveKind; values: JsonObject }
  /** By valve, the choices of those whose schema names a method in place of a list. */
  | { type: "options"; kind: ValveKind; user: User }
  /** A pipe's models. */
  | { type: "models"; valves: JsonObject }
  | { type: "ping" }
  | HookCall;

export interface PipeOutput {
  /** Text or a `data:` line; a chunk or a completion; a part of a response's body; an event with text. */
  pieces: (string | { chunk: JsonObject } | { body: string } | { event: UiEvent })[];
  done: boolean;
}

/** A pipe waits once this much of its output has not been taken. */
export const PIPE_AHEAD = { pieces: 256, characters: 256 * 1024 };

/** The most characters in a tool's result, or in one piece of a pipe's. */
export const OUTPUT_LENGTH = 32 * 1024 * 1024;
/** A host sends no more of a tool's text than this. The server cuts it shorter, at a good place. */
export const TOOL_TEXT_LENGTH = 1024 * 1024;

export interface Validation {
  /** The given values, converted where the language's validator converts. */
  values: JsonObject;
  /** By valve. A rule that spans valves reports under "". */
  errors: Record<string, string>;
}

export type ToHost =
  | (Call & { id: number })
  /** Abort the signal of one call or of all the turn's, and give later calls a fresh one. */
  | { type: "abort"; turn: number; call?: number }
  | { type: "end"; turn: number }
  | { type: "answer"; id: number; value?: unknown; error?: string };

export interface Failure {
  /** The class of what was thrown. */
  kind: string;
  message: string;
  /** The function threw it itself, so the message was written for people to read. */
  deliberate?: boolean;
  /** In the function's own source. */
  line?: number | null;
  trace?: string;
}

export interface Done {
  type: "done";
  id: number;
  /** For a call that is no hook. */
  value?: unknown;
  /** A hook's value, from after the tab. For `stream` and `flush` with `failure`, the events from before it. */
  json?: string;
  /** In place of that: a filter's hook has returned what it was given. */
  same?: boolean;
  failure?: Failure;
  /** In place of all else: the hook's value was longer than this limit. */
  overLimit?: number;
  /** For `stream` with `failure`: the index of the event that it failed on. */
  failedAt?: number;
  metadata?: MetadataPatch;
}

/** A function asks something of the server. Without an `id`, no answer is sent. */
export interface HostRequest {
  type: "request";
  id?: number;
  turn: number;
  method: "emit" | "ask" | "complete" | "retrieve" | "store" | "records" | "upload";
  /** The caller's thread waits for the answer, which therefore goes to descriptor 5, alone on its line. */
  blocking?: boolean;
  args: unknown[];
}

export type FromHost =
  | Done
  | HostRequest
  /**
   * This call and all before it have begun, and this one's time starts now. It is left out for a call that
   * is `alone`, and for `stream` unless a batch is taking long.
   */
  | { type: "started"; id: number };

/** Events that put other text in the reply's place. An outlet can redact with one, so a host always sends them. */
export const REPLACING_EVENTS = ["replace", "chat:message", "chat:completion", "chat:outlet"];

export const APPENDING_EVENTS = ["message", "chat:message:delta"];

/** A host prints this to standard error just before it ends itself for using too much memory. */
export const OUT_OF_MEMORY = "The host is out of memory.";
