// An admin sees every function; a user, those that can run on a model open to them.
import type { User } from "@/lib/auth/users";
import { notFound } from "@/lib/core/errors";
import { canUse } from "@/lib/models/access";
import { allModelRecords } from "@/lib/models/records";
import { modelsFor } from "@/lib/models/resolve";
import { allToolkits, mayUse, type Toolkit } from "@/lib/tools/toolkits";
import { allFunctions, functionsOfKind, getFunction, type StoredFunction } from "./registry";
import { inScope } from "./selection";

async function attachedFor(user: User, key: "filterIds" | "toolIds" | "actionIds"): Promise<string[]> {
  return [...(await allModelRecords()).values()].flatMap(
    (model) => (model.is_active && canUse(user, model) && model.meta[key]) || [],
  );
}

export async function functionsVisibleTo(user: User): Promise<StoredFunction[]> {
  const all = await functionsOfKind("functions");
  if (user.role === "admin") return all;
  const pipes = all.some(({ shape }) => shape.type === "pipe")
    ? (await modelsFor(user)).flatMap(({ offering }) => offering.pipe ?? [])
    : [];
  return [
    ...inScope(all, await attachedFor(user, "filterIds")),
    ...inScope(all, await attachedFor(user, "actionIds"), "action"),
    ...new Set(pipes),
  ];
}

export async function toolkitsVisibleTo(user: User): Promise<Toolkit[]> {
  const attached = await attachedFor(user, "toolIds");
  return (await allToolkits(await allFunctions())).filter((toolkit) => mayUse(user, toolkit, attached));
}

export async function getVisibleFunction(user: User, id: string): Promise<StoredFunction> {
  const visible =
    user.role === "admin" ||
    [...(await functionsVisibleTo(user)), ...(await toolkitsVisibleTo(user))].some((one) => one.id === id);
  if (!visible) throw notFound(`The function "${id}"`);
  return getFunction(id);
}
