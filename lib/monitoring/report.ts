import { log } from "@/lib/core/log";
import { settings } from "@/lib/core/settings";
import { countCalls } from "@/lib/functions/health";
import { keepTrace } from "@/lib/traces/store";
import type { Turn } from "@/lib/turn/turn";
import { measureTurn } from "./metrics";

/** Enters a turn that has ended into the functions' health, the traces, the metrics and the log. */
export function reportTurn(turn: Turn): void {
  const { id, trace, input, model, usage } = turn;
  const source = input.screen ? "chat" : "api";
  countCalls(trace.steps);
  keepTrace(turn);
  measureTurn(turn, source);
  if (!trace.ending || !settings().LOG_TURNS) return;
  const { outcome, problem, ms } = trace.ending;
  log("info", "turn", {
    turn: id,
    source,
    user: input.user.id,
    model: model?.id,
    outcome,
    code: problem?.code,
    function: problem && trace.steps.findLast((step) => step.problem?.code === problem.code)?.fn,
    ms: Math.round(ms),
    tokens: Number(usage?.total_tokens) || undefined,
  });
}
