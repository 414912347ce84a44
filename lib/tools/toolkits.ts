// A toolkit is a source of tools that a user can switch on: pasted code, or a server.
import type { User } from "@/lib/auth/users";
import { type FilterSummary, toSummary } from "@/lib/functions/present";
import type { StoredFunction } from "@/lib/functions/registry";
import { canUse, type Grant } from "@/lib/models/access";
import { allToolServers, type ToolServer, toolkitId } from "./servers/records";

export type Toolkit = { id: string; grants: Grant[] | null } & (
  | { fn: StoredFunction }
  | { server: ToolServer }
);

/** Those that are switched on. */
export async function allToolkits(functions: StoredFunction[]): Promise<Toolkit[]> {
  const servers = (await allToolServers()).filter(({ enabled }) => enabled);
  return [
    ...functions
      .filter((fn) => fn.shape.type === "tool" && fn.isActive)
      .map((fn) => ({ id: fn.id, grants: fn.accessGrants, fn })),
    ...servers.map((server) => ({ id: toolkitId(server), grants: server.access_grants, server })),
  ];
}

/** Without grants of its own, a toolkit is for those who use a model that it is `attached` to. */
export function mayUse(
  user: User,
  { id, grants }: Pick<Toolkit, "id" | "grants">,
  attached: readonly string[],
): boolean {
  return grants ? canUse(user, { access_grants: grants }) : user.role === "admin" || attached.includes(id);
}

export function toolkitSummary(toolkit: Toolkit): FilterSummary {
  if ("fn" in toolkit) return toSummary(toolkit.fn);
  const { name, description } = toolkit.server;
  return { id: toolkit.id, name, description, icon: null, has_user_valves: false };
}

/** `approval` is an admin's list of tools' names, in which `*` stands for all. */
export function needsApproval(
  tool: { name: string; needsApproval: boolean },
  approval: string[] | null | undefined,
): boolean {
  return tool.needsApproval || Boolean(approval?.includes("*") || approval?.includes(tool.name));
}
