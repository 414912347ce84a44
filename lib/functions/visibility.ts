import type { User } from "@/lib/auth/users";
import { notFound } from "@/lib/core/errors";
import { canUse } from "@/lib/models/access";
import { allModelRecords } from "@/lib/models/records";
import { allFunctions, type StoredFunction } from "./registry";
import { inScope } from "./selection";

/** An admin sees every function; a user, those that can run on a model open to them. */
export async function functionsVisibleTo(user: User): Promise<StoredFunction[]> {
  const functions = await allFunctions();
  if (user.role === "admin") return functions;
  const models = [...(await allModelRecords()).values()].filter((model) => canUse(user, model));
  return inScope(
    functions,
    models.flatMap((model) => model.meta.filterIds ?? []),
  );
}

export async function getVisibleFunction(user: User, id: string): Promise<StoredFunction> {
  const found = (await functionsVisibleTo(user)).find((fn) => fn.id === id);
  if (!found) throw notFound(`The function "${id}"`);
  return found;
}
