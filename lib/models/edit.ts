import { eq, notInArray } from "drizzle-orm";
import { z } from "zod";
import { type Database, db } from "@/db/client";
import { models } from "@/db/schema";
import { changed } from "@/lib/core/cache";
import { badRequest, notFound, refuseIfChanged } from "@/lib/core/errors";
import { EVERYONE, grant } from "./access";
import {
  allModelRecords,
  getModelRecord,
  lockRecord,
  type ModelRecord,
  modelMeta,
  modelParams,
} from "./records";
import { allModels } from "./resolve";

export const modelForm = z.object({
  id: z.string().trim().min(1, "Enter an id.").max(256),
  base_model_id: z.string().nullish(),
  name: z.string().trim().min(1, "Enter a name.").max(256),
  meta: modelMeta.nullish(),
  params: modelParams.nullish(),
  access_grants: z.array(grant).nullish(),
  is_active: z.boolean().nullish(),
  if_version: z.number().optional(),
});
export type ModelForm = z.infer<typeof modelForm>;

function refuse(field: string, message: string): never {
  throw badRequest(message, { fields: { [field]: message } });
}

export async function createModel(userId: string, form: ModelForm): Promise<ModelRecord> {
  if ((await allModelRecords()).has(form.id))
    refuse("id", `There is already a model with the id "${form.id}".`);
  return saveModel(userId, form);
}

/** Creates or updates a record. What the form leaves out stays as it is. */
export async function saveModel(userId: string, form: ModelForm): Promise<ModelRecord> {
  await db().transaction((tx) => writeModel(tx, userId, form));
  await changed("models");
  return getModelRecord(form.id);
}

/** In this order, a new custom model finds its base's filters. */
export function basesFirst(forms: ModelForm[]): ModelForm[] {
  return [...forms.filter((form) => !form.base_model_id), ...forms.filter((form) => form.base_model_id)];
}

/** Makes these the only records. Nothing changes if one of them is refused. */
export async function syncModels(userId: string, forms: ModelForm[]): Promise<ModelRecord[]> {
  await db().transaction(async (tx) => {
    await tx.delete(models).where(
      notInArray(
        models.id,
        forms.map(({ id }) => id),
      ),
    );
    for (const form of basesFirst(forms)) await writeModel(tx, userId, form);
  });
  await changed("models");
  return [...(await allModelRecords()).values()];
}

/** A provider's model gets its record when it is first switched off. */
export async function toggleModel(userId: string, id: string): Promise<ModelRecord> {
  const record = (await allModelRecords()).get(id);
  const name = record?.name ?? (await allModels()).find((model) => model.id === id)?.offering.name;
  if (name === undefined) throw notFound(`The model "${id}"`);
  return saveModel(userId, { id, name, is_active: record?.is_active === false });
}

async function writeModel(tx: Database, userId: string, form: ModelForm): Promise<void> {
  const stored = await lockRecord(tx, form.id);
  refuseIfChanged(form.if_version, stored?.version ?? 0);
  const baseModelId = (form.base_model_id === undefined ? stored?.base_model_id : form.base_model_id) || null;
  const base = baseModelId ? await lockRecord(tx, baseModelId) : undefined;
  if (baseModelId === form.id || base?.base_model_id) {
    refuse("base_model_id", "The base must be a provider's model, and not this model itself.");
  }

  // A custom model must not be a way around its base's filters by oversight.
  const { filterIds, defaultFilterIds } = (stored ?? base)?.meta ?? {};
  const meta = form.meta ?? stored?.meta ?? {};
  const values = {
    baseModelId,
    name: form.name,
    meta: {
      ...meta,
      filterIds: meta.filterIds ?? filterIds,
      defaultFilterIds: meta.defaultFilterIds ?? defaultFilterIds,
    },
    params: form.params ?? stored?.params ?? {},
    accessGrants: form.access_grants ?? stored?.access_grants ?? [EVERYONE],
    isActive: form.is_active ?? stored?.is_active ?? true,
    // It is also the version, which must change even within one millisecond.
    updatedAt: new Date(Math.max(Date.now(), (stored?.version ?? 0) + 1)),
  };
  await tx
    .insert(models)
    .values({ id: form.id, userId, ...values })
    .onConflictDoUpdate({ target: models.id, set: values });
}

export async function deleteModel(id: string): Promise<void> {
  await getModelRecord(id);
  await db().delete(models).where(eq(models.id, id));
  await changed("models");
}
