// A turn's trace as it is stored, and as an admin is shown it.
import type { JsonObject } from "@/lib/core/json";
import type { StoredFunction } from "@/lib/functions/registry";
import type { Message } from "@/lib/sdk/types";
import type { Outcome, Problem, Step } from "@/lib/turn/trace";
import type { Turn } from "@/lib/turn/turn";

export const TRACES_PER_PAGE = 50;

export interface TraceRecord {
  /** As the log has it. */
  turn: string;
  /** Milliseconds since the epoch. */
  time: number;
  ms: number;
  user: string;
  model: string;
  outcome: Outcome;
  problem?: Problem;
  steps: Step[];
  /** Filters' ids: those that were in the turn, on its model, and waiting for it. */
  chain: string[];
  attached?: string[];
  waiting?: string[];
  /** Only where the trace has text. */
  input?: { model: string; messages: Message[]; body: JsonObject; filter_ids: string[] };
}

/** The functions as they were. Many traces share one of these. */
export type Roster = { id: string; name: string; filter: boolean; active: boolean; global: boolean }[];

type Absence = "inactive" | "notAttached" | "notSelected" | "waiting" | "notCalled";

export interface TraceView extends Omit<TraceRecord, "chain" | "attached" | "waiting"> {
  /** By id, the names of the functions in `steps`. */
  names: Record<string, string>;
  absent: { id: string; name: string; reason: Absence }[];
}

export function toRecord({ id, trace, input, model, chain }: Turn): TraceRecord {
  const { outcome = "running", ms = trace.now, problem } = trace.ending ?? {};
  for (const step of trace.steps) {
    step.at = rounded(step.at);
    step.ms = rounded(step.ms);
  }
  return {
    turn: id,
    time: trace.startedAt,
    ms: rounded(ms),
    user: input.user.name,
    model: model?.id ?? input.modelId.slice(0, 200),
    outcome,
    problem,
    steps: trace.steps,
    chain: chain.map(({ fn }) => fn.id),
    attached: model?.record?.meta.filterIds ?? undefined,
    waiting: input.waiting,
    input: trace.sample && { model: input.modelId, ...trace.sample, filter_ids: input.filterIds },
  };
}

function rounded(ms: number): number {
  return Math.round(ms * 10) / 10;
}

export function toRoster(functions: StoredFunction[]): Roster {
  return functions.map(({ id, name, shape, isActive, isGlobal }) => ({
    id,
    name,
    filter: shape.type === "filter",
    active: isActive,
    global: isGlobal,
  }));
}

export function toView({ chain, attached, waiting, ...record }: TraceRecord, roster: Roster): TraceView {
  const ran = new Set(record.steps.map(({ fn }) => fn));
  function reasonFor({ id, active, global }: Roster[number]): Absence {
    if (!active) return "inactive";
    if (!global && !attached?.includes(id) && !chain.includes(id)) return "notAttached";
    if (waiting?.includes(id)) return "waiting";
    return chain.includes(id) || record.problem?.code === "model_not_found" ? "notCalled" : "notSelected";
  }
  return {
    ...record,
    names: Object.fromEntries(roster.filter(({ id }) => ran.has(id)).map(({ id, name }) => [id, name])),
    absent: roster
      .filter(({ id, filter }) => filter && !ran.has(id))
      .map((one) => ({ id: one.id, name: one.name, reason: reasonFor(one) })),
  };
}

export function withoutText({ input: _, ...view }: TraceView): TraceView {
  const plain = (problem: Problem | undefined): Problem | undefined =>
    problem && { ...problem, message: undefined };
  return {
    ...view,
    problem: plain(view.problem),
    steps: view.steps.map((step) => ({
      ...step,
      before: undefined,
      after: undefined,
      problem: plain(step.problem),
    })),
  };
}
