import { randomUUID } from "node:crypto";
import { and, asc, eq, ne, sql } from "drizzle-orm";
import { z } from "zod";
import { type Database, db } from "@/db/client";
import { users } from "@/db/schema";
import { cached, changed } from "@/lib/core/cache";
import { badRequest, notFound, SluiceError } from "@/lib/core/errors";
import { epochSeconds } from "@/lib/core/json";
import type { User } from "@/lib/sdk/types";
import { hashPassword } from "./passwords";

export type { User };

export const email = z.string().trim().toLowerCase().max(254);
export const role = z.enum(["admin", "user", "pending"]);
export const accountForm = z.object({
  name: z.string().trim().min(1, "Enter a name.").max(200),
  email: email.regex(/^[^\s@]+@[^\s@]+$/, "Enter an e-mail address."),
  password: z.string().min(8, "Use at least 8 characters.").max(1000),
});

export function toUser(row: typeof users.$inferSelect): User {
  const { id, email, name, role } = row;
  const times = { created_at: epochSeconds(row.createdAt), updated_at: epochSeconds(row.updatedAt) };
  return { id, email, name, role, profile_image_url: "", ...times };
}

export function findUser(id: string): Promise<User | undefined> {
  return cached("users", `id ${id}`, async () => {
    const [row] = await db().select().from(users).where(eq(users.id, id));
    return row && toUser(row);
  });
}

export async function listUsers(): Promise<User[]> {
  return (await db().select().from(users).orderBy(asc(users.createdAt))).map(toUser);
}

/** `roleFor` is told whether this is the first account, and may refuse by throwing. */
export async function createUser(
  { name, email, password }: z.infer<typeof accountForm>,
  roleFor: (first: boolean) => User["role"],
): Promise<User> {
  const passwordHash = await hashPassword(password);
  const [row] = await changeUsers(async (tx) =>
    tx
      .insert(users)
      .values({ id: randomUUID(), name, email, passwordHash, role: roleFor((await tx.$count(users)) === 0) })
      .onConflictDoNothing()
      .returning(),
  );
  if (row) return toUser(row);
  const message = "An account with this e-mail address already exists.";
  throw new SluiceError(400, "email_taken", message, { fields: { email: message } });
}

export async function setRole(id: string, role: User["role"]): Promise<User> {
  const [row] = await changeUsers(async (tx) => {
    if (role !== "admin") await requireAnotherAdmin(tx, id);
    return tx.update(users).set({ role, updatedAt: new Date() }).where(eq(users.id, id)).returning();
  });
  if (!row) throw notFound("The user");
  return toUser(row);
}

export async function deleteUser(id: string): Promise<void> {
  const [row] = await changeUsers(async (tx) => {
    await requireAnotherAdmin(tx, id);
    return tx.delete(users).where(eq(users.id, id)).returning();
  });
  if (!row) throw notFound("The user");
}

async function requireAnotherAdmin(tx: Database, id: string): Promise<void> {
  if ((await tx.$count(users, and(eq(users.role, "admin"), ne(users.id, id)))) === 0) {
    throw badRequest("This is the only admin. Make someone else an admin first.");
  }
}

/** One change at a time, because "the first account" and "the last admin" depend on all rows. */
async function changeUsers<T>(change: (tx: Database) => Promise<T>): Promise<T> {
  const result = await db().transaction(async (tx) => {
    await tx.execute(sql`lock table ${users} in share row exclusive mode`);
    return change(tx);
  });
  await changed("users");
  return result;
}
