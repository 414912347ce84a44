import { hash, randomBytes } from "node:crypto";
import { eq } from "drizzle-orm";
import { db } from "@/db/client";
import { apiKeys } from "@/db/schema";
import { cached, changed } from "@/lib/core/cache";

/** Replaces the user's key. Only its hash is stored, so this is the one time it can be read. */
export async function createApiKey(userId: string): Promise<string> {
  const key = `sk-${randomBytes(24).toString("hex")}`;
  await db().transaction(async (tx) => {
    await tx.delete(apiKeys).where(eq(apiKeys.userId, userId));
    await tx.insert(apiKeys).values({ hash: hash("sha256", key), userId, hint: key.slice(-4) });
  });
  await changed("users");
  return key;
}

export async function describeApiKey(userId: string): Promise<string | null> {
  const [row] = await db().select().from(apiKeys).where(eq(apiKeys.userId, userId));
  return row ? `sk-…${row.hint}` : null;
}

export async function deleteApiKey(userId: string): Promise<void> {
  await db().delete(apiKeys).where(eq(apiKeys.userId, userId));
  await changed("users");
}

export function ownerOfApiKey(key: string): Promise<string | undefined> {
  const hashed = hash("sha256", key);
  return cached("users", `key ${hashed}`, async () => {
    const [row] = await db().select().from(apiKeys).where(eq(apiKeys.hash, hashed));
    return row?.userId;
  });
}
