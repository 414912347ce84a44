// A model's record as the editor's fields hold it, and back. Keys that have no field are kept.
import { isObject, omit, parsedIfJson, tryParse } from "@/lib/core/json";
import { EVERYONE, type Grant } from "@/lib/models/access";
import type { ModelForm } from "@/lib/models/edit";
import type { ModelOverview } from "@/lib/models/overview";
import type { ModelRecord } from "@/lib/models/records";
import type { Pair } from "../../ui/pairs";

export const NUMBERS = ["temperature", "top_p", "max_tokens"] as const;

const ALL_NUMBERS = [...NUMBERS, "max_tool_rounds"];

export interface Draft {
  /** When the record that this began from was saved. */
  version: number;
  legacy: boolean;
  id: string;
  name: string;
  /** Null for a provider's own model. */
  base: string | null;
  meta: ModelRecord["meta"];
  system: string;
  numbers: Record<string, string>;
  others: Pair[];
  grants: Grant[];
}

/** Text is shown in quotes if it would read as JSON, or if a field of one line would lose some of it. */
function show(value: unknown): string {
  const plain =
    typeof value === "string" && tryParse(value) === undefined && value.trim() && !/[\r\n]/.test(value);
  return plain ? value : JSON.stringify(value);
}

export function toDraft(model: ModelOverview | undefined): Draft {
  const { params = {}, meta = {}, access_grants = [EVERYONE], base_model_id = null } = model?.record ?? {};
  const custom = isObject(params.custom_params) ? params.custom_params : {};
  return {
    version: model?.record?.version ?? 0,
    legacy: params.function_calling === "legacy",
    id: model?.id ?? "",
    name: model?.name ?? "",
    base: model ? base_model_id : "",
    meta,
    system: params.system ?? "",
    numbers: Object.fromEntries(ALL_NUMBERS.map((name) => [name, String(params[name] ?? "")])),
    others: [
      ...Object.entries(omit(params, ["system", "custom_params", "function_calling", ...ALL_NUMBERS]))
        .filter(([, value]) => value !== null)
        .map(([name, value]): Pair => [name, show(value)]),
      // Open WebUI keeps these as typed, and reads them as JSON later.
      ...Object.entries(custom).map(([name, value]): Pair => [name, show(parsedIfJson(value))]),
    ],
    grants: access_grants,
  };
}

export function toForm({ id, name, base, meta, system, numbers, others, grants, legacy }: Draft): ModelForm {
  const given = [...Object.entries(numbers), ...others].filter(([key, text]) => key.trim() && text.trim());
  const read = (key: string, text: string): unknown => (key in numbers ? Number(text) : parsedIfJson(text));
  return {
    id,
    name,
    base_model_id: base,
    meta: { ...meta, filterIds: meta.filterIds ?? [], defaultFilterIds: meta.defaultFilterIds ?? [] },
    params: {
      ...Object.fromEntries(given.map(([key, text]) => [key.trim(), read(key, text)])),
      ...(system && { system }),
      ...(legacy && { function_calling: "legacy" }),
    },
    access_grants: grants,
  };
}
