import { hash, randomBytes, randomUUID } from "node:crypto";
import { and, asc, eq } from "drizzle-orm";
import { db } from "@/db/client";
import { apiKeys } from "@/db/schema";
import { cached, changed } from "@/lib/core/cache";
import { badRequest } from "@/lib/core/errors";
import { epochSeconds } from "@/lib/core/json";

export interface ApiKey {
  id: string;
  name: string;
  hint: string;
  created_at: number;
}

const MAX_KEYS = 50;

/** Only a key's hash is stored, so this is the one time that it can be read. */
export async function createApiKey(userId: string, name: string): Promise<{ id: string; api_key: string }> {
  if ((await listApiKeys(userId)).length >= MAX_KEYS)
    throw badRequest(`You have reached the limit of ${MAX_KEYS} keys.`);
  const [id, key] = [randomUUID(), `sk-${randomBytes(24).toString("hex")}`];
  await db()
    .insert(apiKeys)
    .values({ hash: hash("sha256", key), id, userId, name, hint: key.slice(-4) });
  return { id, api_key: key };
}

export async function listApiKeys(userId: string): Promise<ApiKey[]> {
  const rows = await db()
    .select()
    .from(apiKeys)
    .where(eq(apiKeys.userId, userId))
    .orderBy(asc(apiKeys.createdAt));
  return rows.map(({ id, name, hint, createdAt }) => ({
    id,
    name,
    hint: `sk-…${hint}`,
    created_at: epochSeconds(createdAt),
  }));
}

/** Tells whether there was one. */
export async function deleteApiKeys(
  userId: string,
  which: { id: string } | { name: string },
): Promise<boolean> {
  const named = "id" in which ? eq(apiKeys.id, which.id) : eq(apiKeys.name, which.name);
  const gone = await db()
    .delete(apiKeys)
    .where(and(eq(apiKeys.userId, userId), named))
    .returning();
  await changed("users");
  return gone.length > 0;
}

export function ownerOfApiKey(key: string): Promise<string | undefined> {
  const hashed = hash("sha256", key);
  return cached("users", `key ${hashed}`, async () => {
    const [row] = await db().select().from(apiKeys).where(eq(apiKeys.hash, hashed));
    return row?.userId;
  });
}
