import { eq } from "drizzle-orm";
import { z } from "zod";
import { type Database, db } from "@/db/client";
import { models } from "@/db/schema";
import { cached } from "@/lib/core/cache";
import { notFound } from "@/lib/core/errors";
import { epochSeconds } from "@/lib/core/json";
import type { Grant } from "./access";
import { withNumbers } from "./numbers";

const ids = z.array(z.string()).nullish();

export const modelMeta = z.looseObject({
  description: z.string().nullish(),
  profile_image_url: z.string().nullish(),
  filterIds: ids,
  defaultFilterIds: ids,
  toolIds: ids,
  actionIds: ids,
  knowledge: z.array(z.looseObject({ id: z.string() })).nullish(),
});
export const modelParams = z.looseObject({ system: z.string().nullish() });

/** A custom model, or with no `base_model_id` an admin's settings for a provider's model. */
export interface ModelRecord {
  id: string;
  user_id: string;
  base_model_id: string | null;
  name: string;
  params: z.infer<typeof modelParams>;
  meta: z.infer<typeof modelMeta>;
  access_grants: Grant[];
  is_active: boolean;
  created_at: number;
  updated_at: number;
  /** Differs after each change. */
  version: number;
}

export function allModelRecords(): Promise<Map<string, ModelRecord>> {
  return cached("models", "all", async () => {
    const rows = await db().select().from(models).orderBy(models.createdAt);
    return new Map(rows.map((row) => [row.id, toRecord(row)]));
  });
}

export async function getModelRecord(id: string): Promise<ModelRecord> {
  const record = (await allModelRecords()).get(id);
  if (!record) throw notFound(`The model "${id}"`);
  return record;
}

/** For a change. The cache lacks what the transaction has written, and what another has just saved. */
export async function lockRecord(tx: Database, id: string): Promise<ModelRecord | undefined> {
  return (await tx.select().from(models).where(eq(models.id, id)).for("update")).map(toRecord)[0];
}

/** Takes a deleted function's, tool server's or collection's id out of every model. */
export async function detach(tx: Database, goneId: string): Promise<void> {
  for (const { id, meta } of (await tx.select().from(models).for("update")).map(toRecord)) {
    const keys = (["filterIds", "defaultFilterIds", "toolIds", "actionIds"] as const).filter((key) =>
      meta[key]?.includes(goneId),
    );
    const knowledge = meta.knowledge?.filter((one) => one.id !== goneId);
    if (!keys.length && knowledge?.length === meta.knowledge?.length) continue;
    meta.knowledge = knowledge;
    for (const key of keys) meta[key] = meta[key]?.filter((other) => other !== goneId);
    await tx.update(models).set({ meta, updatedAt: new Date() }).where(eq(models.id, id));
  }
}

function toRecord(row: typeof models.$inferSelect): ModelRecord {
  return {
    id: row.id,
    user_id: row.userId,
    base_model_id: row.baseModelId,
    name: row.name,
    params: withNumbers(row.params as ModelRecord["params"]),
    meta: row.meta as ModelRecord["meta"],
    access_grants: row.accessGrants as Grant[],
    is_active: row.isActive,
    created_at: epochSeconds(row.createdAt),
    updated_at: epochSeconds(row.updatedAt),
    version: row.updatedAt.getTime(),
  };
}
