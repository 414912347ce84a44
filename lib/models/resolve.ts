import type { User } from "@/lib/auth/users";
import { SluiceError } from "@/lib/core/errors";
import { allPipeOfferings, findPipeOffering } from "@/lib/functions/pipes";
import { allOfferings, findOffering, type Offering } from "@/lib/providers/catalog";
import { allConnections } from "@/lib/providers/connections";
import { ECHO } from "@/lib/providers/echo";
import { canUse } from "./access";
import { allModelRecords, type ModelRecord } from "./records";

/** A model that can be called: what a provider offers, under what an admin has set for it. */
export interface ResolvedModel {
  id: string;
  offering: Offering;
  record: ModelRecord | undefined;
}

async function connected(): Promise<boolean> {
  return (await allConnections()).some((connection) => connection.enabled);
}

/** The model that `user` means by `id`. A model that they may not use looks like one that does not exist. */
export async function resolveModel(user: User, id: string): Promise<ResolvedModel> {
  const unknown = (): SluiceError =>
    new SluiceError(404, "model_not_found", `The model "${id}" does not exist, or is not open to you.`);
  const record = (await allModelRecords()).get(id);
  if (record?.is_active === false || !canUse(user, record)) throw unknown();
  // Echo shows what filters add to a request, which is not for users once there are real models.
  if (id === ECHO.id && user.role !== "admin" && (await connected())) throw unknown();

  const baseId = record?.base_model_id ?? id;
  const offering =
    baseId === ECHO.id ? ECHO : ((await findPipeOffering(baseId)) ?? (await findOffering(baseId)));
  if (offering) return { id, offering, record };
  if (baseId === id) throw unknown();
  throw new SluiceError(404, "model_not_found", `No connection offers "${baseId}", the base of "${id}".`);
}

/** Every model that has a provider, switched off or not. Echo is among them until there is a connection. */
export async function allModels(): Promise<ResolvedModel[]> {
  const [offerings, piped, records] = await Promise.all([
    allOfferings(),
    allPipeOfferings(),
    allModelRecords(),
  ]);
  for (const offering of piped) offerings.set(offering.id, offering);
  const custom = [...records.values()].flatMap((record) => {
    const offering = record.base_model_id === ECHO.id ? ECHO : offerings.get(record.base_model_id ?? "");
    return offering ? { id: record.id, offering, record } : [];
  });
  const provided = [...offerings.values(), ...((await connected()) ? [] : [ECHO])]
    .map((offering) => ({ id: offering.id, offering, record: records.get(offering.id) }))
    .filter(({ record }) => !record?.base_model_id);
  return [...custom, ...provided];
}

export async function modelsFor(user: User): Promise<ResolvedModel[]> {
  return (await allModels()).filter(({ record }) => record?.is_active !== false && canUse(user, record));
}
