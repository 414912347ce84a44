import { messageOf, SluiceError } from "@/lib/core/errors";
import type { JsonObject } from "@/lib/core/json";
import { singleton } from "@/lib/core/singleton";
import type { StoredFunction } from "@/lib/functions/registry";
import { timeLimitMs } from "@/lib/functions/selection";
import { describeErrors, validate, valuesForHost } from "@/lib/functions/valves";
import type { Host } from "@/lib/hosts/host";
import type { Done, Failure, Hook, HookCall, HookParts, TurnContext, ValveKind } from "@/lib/hosts/protocol";
import { type Lease, leaseHost, logFor } from "@/lib/hosts/supervisor";
import type { TurnServices } from "@/lib/hosts/turns";
import type { Body } from "@/lib/sdk/types";
import { turnServices } from "./services";
import type { Turn } from "./turn";
import type { TextChange } from "./types";

const NO_VALUES: JsonObject = {};
/** Between two calls of one of these, the turn changes nothing in what the first has returned. */
const HANDED_ON = ["inlet", "request", "stream"];

/** Stored values that a host has accepted. They are cached objects, so each is checked once. */
const accepted = singleton("accepted-valves", () => new WeakMap<Host, WeakSet<JsonObject>>());

export interface Outcome<T> {
  /** Absent if the hook failed without output. */
  value?: T;
  error?: SluiceError;
  /** For a `stream` hook that threw: the index of the event. */
  failedAt?: number;
}

/** One function's part in one turn. It stays with the host that it started on. */
export class RunningFilter {
  /** Events from this filter that add to the reply, until the stage that is running takes them. */
  readonly texts: TextChange[] = [];
  onText: (() => void) | undefined;
  /** The hook that is being called. */
  current: HookCall["hook"] | undefined;
  task: string | undefined;
  private readonly lease: Lease;
  private readonly open: ReturnType<Turn["join"]>;
  private host: Host | undefined;
  private context: TurnContext | undefined;
  private seenModel = "";
  private seenPayload: Body | undefined;
  private seenMetadata = 0;

  constructor(
    readonly fn: StoredFunction,
    private readonly turn: Turn,
  ) {
    this.lease = leaseHost(fn);
    this.open = turn.join(this);
  }

  get services(): TurnServices {
    return turnServices(this.turn, this);
  }

  has(hook: Hook): boolean {
    return this.fn.shape.hooks.includes(hook);
  }

  get isPipe(): boolean {
    return this.fn.shape.type === "pipe";
  }

  get skipsErrors(): boolean {
    return this.fn.meta.on_error === "skip";
  }

  /** Waits for the host, and checks the valves. A failure here blocks the turn, whatever `on_error` says. */
  async prepare(storedUserValves: JsonObject | null | undefined): Promise<void> {
    const { fn } = this;
    try {
      const host = await this.lease.host;
      const valves = await this.check(host, "valves", fn.valves);
      const userValves = fn.shape.userValves
        ? await this.check(host, "userValves", storedUserValves)
        : NO_VALUES;
      this.host = host;
      // What a pipe emits may be its whole reply.
      const watched = this.turn.input.screen !== undefined || this.isPipe;
      this.context = { valves, userValves, token: this.open.token, watched };
    } catch (error) {
      const { status = 500, code = "filter_unavailable" } = error as Partial<SluiceError>;
      const blocked = this.error(Math.max(status, 500), code, messageOf(error));
      this.turn.trace.end(this.turn.trace.begin("hook", "load", fn.id), blocked);
      throw blocked;
    }
  }

  /** Runs a hook that gets a body and hands one on, as a step of the turn's trace. */
  async edit<T>(
    hook: HookCall["hook"],
    body: T,
    read: (value: unknown) => T,
    task?: string,
  ): Promise<Outcome<T>> {
    const { trace } = this.turn;
    const step = trace.begin("hook", hook, this.fn.id, task);
    try {
      const outcome = await this.call(hook, body, read, task);
      if (outcome.error) trace.end(step, outcome.error);
      else trace.endEdit(step, body, outcome.value);
      return outcome;
    } catch (error) {
      trace.end(step, error);
      throw error;
    }
  }

  /** Runs a hook. Rejects only on Stop, which outlets do not heed. `read` checks what was returned, and gives that very value only if it has left it unchanged. */
  async call<T>(
    hook: HookCall["hook"],
    input: unknown,
    read: (value: unknown) => T,
    task?: string,
  ): Promise<Outcome<T>> {
    const { turn, host } = this;
    if (hook !== "outlet") turn.throwIfStopped();
    if (!host) throw new Error("The filter was not prepared.");
    const call: HookCall = { type: "hook", turn: this.open.number, hook, task };
    if (!this.seenModel) call.context = this.context;
    if (this.fn.shape.readsBody && this.seenPayload !== turn.payload)
      call.body = this.seenPayload = turn.payload;
    const given =
      turn.handedOn && turn.handedOn.value === input ? turn.handedOn.json : (JSON.stringify(input) ?? "");
    const model = this.seenModel === turn.hookModel ? "" : turn.hookModel;
    const parts: HookParts = [
      given,
      turn.metadata.since(this.seenMetadata),
      model,
      call.context ? turn.caller : "",
    ];
    turn.handedOn = undefined;
    this.seenModel = turn.hookModel;
    this.seenMetadata = turn.metadata.version;

    let done: Done;
    this.current = hook;
    this.task = task;
    try {
      done = await host.call(call, timeLimitMs(this.fn, hook), parts);
    } catch (error) {
      if (error === turn.stopReason) throw error;
      const { status, code, message } = error as SluiceError;
      if (code === "filter_timeout") logFor(this.fn).fail(`${hook}: ${message}`);
      return { error: this.error(status, code, message) };
    } finally {
      this.current = undefined;
      // A pipe goes on with its task between calls.
      if (!this.isPipe) this.task = undefined;
    }

    if (done.metadata) {
      // Tools run side by side, so another may have written meanwhile.
      const upToDate = this.seenMetadata === turn.metadata.version;
      turn.metadata.apply(done.metadata);
      if (upToDate) this.seenMetadata = turn.metadata.version;
    }
    const error = done.failure && Object.assign(this.thrown(hook, done.failure), { cause: done.failure });
    try {
      if (error && !done.json && !done.same) return { error };
      const returned: unknown = done.same ? input : JSON.parse(done.json || "null");
      const value = done.same && hook !== "outlet" ? (input as T) : read(returned);
      if (!error && value === returned && HANDED_ON.includes(hook))
        turn.handedOn = { value, json: done.json || given };
      return { value, error, failedAt: done.failedAt };
    } catch (problem) {
      const message = `Its ${hook} hook returned ${messageOf(problem)}.`;
      logFor(this.fn).fail(message);
      return { error: this.error(500, "filter_bad_result", message) };
    }
  }

  error(status: number, code: string, message: string): SluiceError {
    return new SluiceError(status, code, message, { filter: { id: this.fn.id, name: this.fn.name } });
  }

  abort(): void {
    if (this.seenModel && this.current !== "outlet") this.host?.abort(this.open.number, this.turn.stopReason);
  }

  close(): void {
    if (this.seenModel) this.host?.send({ type: "end", turn: this.open.number });

    this.lease.release();
  }

  private thrown(called: HookCall["hook"], { kind, message, deliberate, line, trace }: Failure): SluiceError {
    const hook = called === "more" ? "pipe" : called;
    const onRequest = hook === "inlet" || hook === "request";
    const summary = `${hook}${line ? `, line ${line}` : ""}: ${deliberate ? "" : `${kind}: `}${message}`;
    // Refusing a message or a call is a function doing its job, and no cause to flag it.
    if (deliberate && (onRequest || hook === "tool")) logFor(this.fn).write("info", `Refused in ${summary}`);
    else logFor(this.fn).fail(summary, trace);
    if (hook === "tool") return this.error(400, "tool_failed", deliberate ? message : `${kind}: ${message}`);
    if (onRequest) return this.error(400, "filter_refused", message || "The message was refused.");
    // The runtime's own messages can quote the text that the hook choked on, which must not be released.
    const shown = deliberate ? message : `Its ${hook} hook failed with ${kind}.`;
    return hook === "pipe" ? this.error(502, "pipe_failed", shown) : this.error(400, "filter_failed", shown);
  }

  private async check(
    host: Host,
    kind: ValveKind,
    stored: JsonObject | null | undefined,
  ): Promise<JsonObject> {
    const whose = kind === "valves" ? "Its valves" : "Your settings for it";
    const fail = (problem: string): never => {
      if (kind === "valves") logFor(this.fn).fail(`${whose} ${problem}`);
      throw new SluiceError(503, "invalid_valves", `${whose} ${problem}`);
    };
    if (stored === null) return fail("cannot be decrypted, and must be entered again.");
    const values = stored ?? NO_VALUES;
    const known = accepted.get(host) ?? new WeakSet();
    accepted.set(host, known);
    if (!known.has(values)) {
      const { errors } = await validate(host, this.fn.shape, kind, values, timeLimitMs(this.fn, "inlet"));
      if (Object.keys(errors).length) fail(`are not valid. ${describeErrors(errors)}`);
      known.add(values);
    }
    return valuesForHost(this.fn.shape, kind, values);
  }
}
