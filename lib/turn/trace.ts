// What happened in a turn, step by step. Message text is noted only if the turn asks for it.
import type { SluiceError } from "@/lib/core/errors";
import { type JsonObject, omit, sameJson } from "@/lib/core/json";
import type { Failure } from "@/lib/hosts/protocol";
import type { Body, Message } from "@/lib/sdk/types";

export type Outcome = "running" | "unchanged" | "changed" | "done" | "refused" | "failed" | "stopped";

export interface Problem {
  code: string;
  /** In the function's source. */
  line?: number;
  /** The class of what was thrown. */
  kind?: string;
  /** It may quote a message, so it counts as text. */
  message?: string;
}

export interface Step {
  kind: "hook" | "retrieval" | "round" | "tool";
  /** Of the hook, the model or the tool. */
  name: string;
  /** The id of the function that ran. */
  fn?: string;
  task?: string;
  /** Milliseconds: since the turn began, and that it took. */
  at: number;
  ms: number;
  outcome: Outcome;
  problem?: Problem;
  /** What went in and what came out. */
  before?: string;
  after?: string;
  /** Those were left out, because the trace has all the text that it may have. */
  cut?: boolean;
}

/** `times` is enough for the functions' health. */
export type Detail = "times" | "outcomes" | "text";

const MAX_TEXT = 4_000_000;

export class Trace {
  readonly steps: Step[] = [];
  readonly startedAt = Date.now();
  /** How the reply ended, and when. */
  ending: Pick<Step, "outcome" | "problem" | "ms"> | undefined;
  /** The request that the turn began with, to try a function on. */
  sample: { messages: Message[]; body: JsonObject } | undefined;
  private readonly began = performance.now();
  private room = MAX_TEXT;

  constructor(public detail: Detail) {}

  get now(): number {
    return performance.now() - this.began;
  }

  noteInput(given: Body, params: JsonObject | undefined): void {
    if (this.detail !== "text") return;
    const body = { ...omit(given, ["model", "messages", "stream", "features"]), params };
    const text = JSON.stringify({ messages: given.messages, body });
    if (text.length < MAX_TEXT / 2) this.sample = JSON.parse(text);
  }

  begin(kind: Step["kind"], name: string, fn?: string, task?: string): Step {
    const step: Step = { kind, name, fn, task, at: this.now, ms: 0, outcome: "running" };
    this.steps.push(step);
    return step;
  }

  end(step: Step, error?: unknown): void {
    step.ms = this.now - step.at;
    this.judge(step, error);
  }

  /** Ends a step that hands on a version of what it was given. */
  endEdit(step: Step, before: unknown, after: unknown): void {
    this.end(step);
    if (this.detail === "times") return;
    step.outcome = sameJson(before, after) ? "unchanged" : "changed";
    if (step.outcome === "changed") this.note(step, { before, after });
  }

  finish(error: unknown): void {
    this.ending = { outcome: "done", ms: this.now };
    this.judge(this.ending, error);
  }

  judge(step: Pick<Step, "outcome" | "problem">, error: unknown): void {
    step.outcome = "done";
    if (!error) return;
    const { code = "error", message, cause } = error as Partial<SluiceError>;
    const failure = cause as Partial<Failure> | undefined;
    const refused = code === "filter_refused" && failure?.deliberate;
    step.outcome = code === "stopped" ? "stopped" : refused ? "refused" : "failed";
    if (code === "stopped") return;
    step.problem = {
      code,
      line: failure?.line ?? undefined,
      kind: failure?.deliberate ? undefined : failure?.kind,
    };
    if (this.detail === "text") step.problem.message = (failure?.message ?? message)?.slice(0, 2000);
  }

  note(step: Step, values: { before?: unknown; after?: unknown }): void {
    if (this.detail !== "text" || step.cut) return;
    const texts = Object.entries(values).map(([side, value]) => [side, toText(value)] as const);
    const length = texts.reduce((sum, [, text]) => sum + text.length, 0);
    if (length > this.room) step.cut = true;
    else {
      this.room -= length;
      Object.assign(step, Object.fromEntries(texts));
    }
  }
}

function toText(value: unknown): string {
  if (typeof value === "string") return value;
  const shorten = (_: string, one: unknown): unknown =>
    typeof one === "string" && one.length > 200 && /^data:[\w/+.-]+;base64,/.test(one)
      ? `${one.slice(0, 48)}… (${one.length} characters)`
      : one;
  return JSON.stringify(value, shorten, 2) ?? "";
}
