import { epochSeconds } from "@/lib/core/json";
import { type LogLine, logOf } from "@/lib/hosts/log";
import type { FunctionType, Hook, Language, ToolSpec } from "@/lib/hosts/protocol";
import type { Grant } from "@/lib/models/access";
import { type Health, healthOf } from "./health";
import type { FunctionMeta } from "./meta";
import type { StoredFunction } from "./registry";
import { holdsReply } from "./selection";

/** What any user may know of a filter. */
export interface FilterSummary {
  id: string;
  name: string;
  description: string;
  icon: string | null;
  has_user_valves: boolean;
}

/** Open WebUI's record, and after it what Sluice adds. */
export interface FunctionRecord {
  id: string;
  user_id: string;
  name: string;
  type: FunctionType;
  /** These two are for toolkits. */
  specs?: ToolSpec[];
  access_grants?: Grant[] | null;
  meta: FunctionMeta;
  is_active: boolean;
  is_global: boolean;
  created_at: number;
  updated_at: number;
}

export interface FunctionDetails extends FunctionRecord, FilterSummary {
  /** Differs after each change to the code or its settings. */
  version: number;
  language: Language;
  hooks: Hook[];
  toggle: boolean;
  priority: number;
  holds_reply: boolean;
  last_failure: LogLine | null;
  health: Health;
}

export function toSummary({ id, name, meta, shape }: StoredFunction): FilterSummary {
  return {
    id,
    name,
    description: meta.description ?? "",
    icon: shape.icon ?? null,
    has_user_valves: Object.keys(shape.userValves?.properties ?? {}).length > 0,
  };
}

export type Button = Omit<FilterSummary, "has_user_valves">;

export function buttonsOf(action: StoredFunction): Button[] {
  const { has_user_valves: _, ...own } = toSummary(action);
  return (
    action.shape.actions?.map(({ id, name = `${own.name} (${id})`, icon = own.icon }) => ({
      ...own,
      id: `${own.id}.${id}`,
      name,
      icon,
    })) ?? [own]
  );
}

export function toRecord(fn: StoredFunction): FunctionRecord {
  return {
    id: fn.id,
    user_id: fn.userId,
    name: fn.name,
    type: fn.shape.type,
    ...(fn.shape.type === "tool" && { access_grants: fn.accessGrants }),
    ...((fn.shape.type === "tool" || fn.shape.tools.length > 0) && { specs: fn.shape.tools }),
    meta: fn.meta,
    is_active: fn.isActive,
    is_global: fn.isGlobal,
    created_at: epochSeconds(fn.createdAt),
    updated_at: epochSeconds(fn.updatedAt),
  };
}

export function toDetails(fn: StoredFunction): FunctionDetails {
  return {
    ...toRecord(fn),
    ...toSummary(fn),
    version: fn.updatedAt.getTime(),
    language: fn.language,
    hooks: fn.shape.hooks,
    toggle: fn.shape.toggle,
    priority: fn.priority,
    holds_reply: holdsReply(fn),
    last_failure: logOf(fn.id).lastFailure ?? null,
    health: healthOf(fn.id),
  };
}

export function withSource(fn: StoredFunction): FunctionDetails & { content: string } {
  return { ...toDetails(fn), content: fn.source };
}
