import { omit } from "@/lib/core/json";
import { type Button, buttonsOf, type FilterSummary, toSummary } from "@/lib/functions/present";
import type { StoredFunction } from "@/lib/functions/registry";
import { inScope } from "@/lib/functions/selection";
import type { Model, User } from "@/lib/sdk/types";
import { canUse } from "./access";
import { allModelRecords, type ModelRecord } from "./records";
import type { ResolvedModel } from "./resolve";

type Info = Omit<ModelRecord, "params" | "access_grants">;

/** Parameters, the system prompt and who has access are for admins alone. */
function toInfo({ params: _, access_grants: __, ...info }: ModelRecord): Info {
  return info;
}

export async function recordsVisibleTo(user: User): Promise<Info[]> {
  const records = [...(await allModelRecords()).values()];
  return user.role === "admin"
    ? records
    : records.filter((record) => record.is_active && canUse(user, record)).map(toInfo);
}

export interface ModelEntry extends Model {
  info?: Info;
  /** The filters that users switch. */
  filters: FilterSummary[];
  /** The toolkits that the user may switch. */
  tools?: FilterSummary[];
  actions: Button[];
  /** The filters that always run, the pipe and the actions, where they have settings for users. */
  always_on_filters: FilterSummary[];
}

/** A model as `GET /api/models` lists it. */
export function toEntry({ id, offering, record }: ResolvedModel, functions: StoredFunction[]): ModelEntry {
  const filters = inScope(functions, record?.meta.filterIds ?? []);
  const actions = inScope(functions, record?.meta.actionIds ?? [], "action");
  const { pipe, connection } = offering;
  return {
    id,
    name: record?.name ?? offering.name,
    object: "model",
    created: record?.base_model_id ? record.created_at : offering.created,
    owned_by: !pipe && (!connection || connection.local) ? "ollama" : "openai",
    ...(pipe && { pipe: { type: "pipe" } }),
    ...(record && { info: toInfo(record) }),
    ...(record?.base_model_id && { preset: true }),
    tags: record?.meta.tags ?? [],
    actions: actions.flatMap(buttonsOf),
    filters: filters.filter((fn) => fn.shape.toggle).map(toSummary),
    always_on_filters: [...filters.filter((fn) => !fn.shape.toggle), ...(pipe ? [pipe] : []), ...actions]
      .map(toSummary)
      .filter((filter) => filter.has_user_valves),
  };
}

/**
 * The same for hooks, less the icons, which may be large and would be sent to each host on each turn.
 * Filters subscript `info`, and a provider's own entry, without looking whether those are there.
 */
function forHooks(model: ResolvedModel, functions: StoredFunction[]): Model {
  const { always_on_filters: _, filters, actions, info: stored, ...entry } = toEntry(model, functions);
  const { id, name, owned_by } = entry as Model;
  const info = stored ?? { id, name, base_model_id: null, meta: {} };
  const shown = { ...info, params: {}, meta: omit(info.meta, ["profile_image_url"]) };
  return {
    ...(entry as Model),
    connection_type: owned_by === "ollama" ? "local" : "external",
    ...(!info.base_model_id && { [owned_by]: { id: model.offering.remoteId } }),
    info: shown,
    actions: actions.map((action) => ({ ...action, icon: null })),
    filters: filters.map((filter) => ({ ...filter, icon: null })),
  };
}

/** By a model's record or else its offering. These and the list of functions are replaced when they change. */
const hookModels = new WeakMap<object, { offering: object; functions: object; model: Model; json: string }>();

export function toHookModel(
  resolved: ResolvedModel,
  functions: StoredFunction[],
): { model: Model; json: string } {
  const { record, offering } = resolved;
  const known = hookModels.get(record ?? offering);
  if (known?.offering === offering && known.functions === functions) return known;
  const model = forHooks(resolved, functions);
  const made = { offering, functions, model, json: JSON.stringify(model) };
  hookModels.set(record ?? offering, made);
  return made;
}
