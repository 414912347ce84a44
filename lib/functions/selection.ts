import type { HookCall } from "@/lib/hosts/protocol";
import type { StoredFunction } from "./registry";

/** The active filters, or actions, that are global or attached to a model. Their order is kept. */
export function inScope(
  functions: StoredFunction[],
  attached: readonly string[],
  type: "filter" | "action" = "filter",
): StoredFunction[] {
  return functions.filter(
    (fn) => fn.isActive && fn.shape.type === type && (fn.isGlobal || attached.includes(fn.id)),
  );
}

/** The filters that run: all in scope, less the toggleable ones that the request did not select. */
export function selectFilters(
  functions: StoredFunction[],
  attached: readonly string[],
  selected: readonly string[],
): StoredFunction[] {
  return inScope(functions, attached).filter((fn) => !fn.shape.toggle || selected.includes(fn.id));
}

/** Whether nobody may see a reply before this filter's outlet has run. */
export function holdsReply({ shape, meta }: StoredFunction): boolean {
  if (!shape.hooks.includes("outlet") || meta.reply === "live") return false;
  return meta.reply === "hold" || !shape.outletOnlyAppends;
}

/** Whether this filter has a say in what text is shown. */
export function guardsReply(fn: StoredFunction): boolean {
  return fn.shape.hooks.includes("stream") || holdsReply(fn);
}

export function timeLimitMs({ meta }: StoredFunction, hook: HookCall["hook"]): number {
  return (meta.timeout ?? (hook === "stream" || hook === "flush" ? 10 : 120)) * 1000;
}
