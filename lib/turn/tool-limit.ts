import { isObject, tryParse } from "@/lib/core/json";
import type { ResolvedModel } from "@/lib/models/resolve";
import type { ToolRound } from "@/lib/tools/types";

export type ToolLimit = "rounds" | "repeats";

const DEFAULT_ROUNDS = 25;
const REPEATS = 5;

export const LAST_ANSWER =
  "\n\n[No more tools can be called in this turn. Answer the user now, with what you have.]";

export const LIMIT_NOTICES: Record<ToolLimit, string> = {
  rounds: "The model reached the limit on rounds of tool calls, and was asked to answer without them.",
  repeats: "The model kept repeating a tool call, and was asked to answer without tools.",
};

/** Why the model should get no more tools, if there is a reason. */
export function limitReached(rounds: ToolRound[], model: ResolvedModel): ToolLimit | undefined {
  const counts = new Map<string, number>();
  for (const { calls } of rounds) {
    for (const key of new Set(calls.map((call) => `${call.name} ${canonical(call.arguments)}`)))
      counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  if ([...counts.values()].some((count) => count >= REPEATS)) return "repeats";
  const cap = Number(model.record?.params.max_tool_rounds);
  return rounds.length >= (cap >= 1 ? cap : DEFAULT_ROUNDS) ? "rounds" : undefined;
}

/** The same for the same arguments in any order. All that are not JSON count as one. */
function canonical(text: string): string {
  const sorted = (_: string, value: unknown): unknown =>
    isObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
  return JSON.stringify(tryParse(text) ?? null, sorted);
}
