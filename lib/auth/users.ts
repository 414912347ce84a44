import { randomUUID } from "node:crypto";
import { and, asc, eq, ne, sql } from "drizzle-orm";
import { z } from "zod";
import { type Database, db } from "@/db/client";
import { knowledge, users } from "@/db/schema";
import { cached, changed } from "@/lib/core/cache";
import { badRequest, notFound, SluiceError } from "@/lib/core/errors";
import { epochSeconds } from "@/lib/core/json";
import { detach } from "@/lib/models/records";
import type { User } from "@/lib/sdk/types";
import { groupsOf, listGroups } from "./groups";
import { hashPassword } from "./passwords";

export type { User };

export const email = z.string().trim().toLowerCase().max(254);
export const role = z.enum(["admin", "user", "pending"]);
export const accountForm = z.object({
  name: z.string().trim().min(1, "Enter a name.").max(200),
  email: email.regex(/^[^\s@]+@[^\s@]+$/, "Enter an e-mail address."),
  password: z.string().min(8, "Use at least 8 characters.").max(1000),
});

export const changesForm = accountForm.extend({ role }).partial();

/** A user, and what is not for filters to see. */
interface Account {
  user: User;
  sessionVersion: number;
  hasPassword: boolean;
}

export interface Directory {
  users: Pick<User, "id" | "name" | "email" | "role">[];
  groups: User["groups"];
}

function toUser(row: typeof users.$inferSelect, groups: User["groups"]): User {
  const { id, email, name, role } = row;
  const times = { created_at: epochSeconds(row.createdAt), updated_at: epochSeconds(row.updatedAt) };
  return { id, email, name, role, groups, profile_image_url: "", ...times };
}

export function findAccount(id: string): Promise<Account | undefined> {
  return cached("users", `id ${id}`, async () => {
    const [row] = await db().select().from(users).where(eq(users.id, id));
    if (!row) return undefined;
    const { sessionVersion, passwordHash } = row;
    return { user: toUser(row, await groupsOf(id)), sessionVersion, hasPassword: passwordHash !== null };
  });
}

export async function findUser(id: string): Promise<User | undefined> {
  return (await findAccount(id))?.user;
}

export function allAdmins(): Promise<User[]> {
  return cached("users", "admins", async () => {
    const rows = await db().select().from(users).where(eq(users.role, "admin"));
    return Promise.all(rows.map(async (row) => toUser(row, await groupsOf(row.id))));
  });
}

export async function getUser(id: string): Promise<User> {
  const user = await findUser(id);
  if (!user) throw notFound("The user");
  return user;
}

export async function listUsers(): Promise<User[]> {
  const rows = await db().select().from(users).orderBy(asc(users.createdAt));
  const all = new Map(rows.map((row) => [row.id, toUser(row, [])]));
  for (const { id, name, user_ids } of await listGroups())
    for (const member of user_ids) all.get(member)?.groups.push({ id, name });
  return [...all.values()];
}

/** Whom a thing can be shared with. */
export async function directory(): Promise<Directory> {
  const { id, name, email, role } = users;
  return {
    users: await db()
      .select({ id, name, email, role })
      .from(users)
      .where(ne(role, "pending"))
      .orderBy(asc(name)),
    groups: (await listGroups()).map(({ id, name }) => ({ id, name })),
  };
}

/** `roleFor` is told whether this is the first account, and may refuse by throwing. */
export async function createUser(
  { name, email, password, subject }: Pick<User, "name" | "email"> & { password?: string; subject?: string },
  roleFor: (first: boolean) => User["role"],
): Promise<User> {
  const id = randomUUID();
  const passwordHash = password && (await hashPassword(password));
  await changeUsers(async (tx) => {
    const role = roleFor((await tx.$count(users)) === 0);
    await refuseTakenEmail(tx, id, email);
    await tx.insert(users).values({ id, name, email, passwordHash, subject, role });
  });
  return getUser(id);
}

type Changes = Omit<z.infer<typeof changesForm>, "password"> & { password?: string | null; subject?: string };

/** A change of password ends the account's sessions. Null takes the password away. */
export async function updateUser(id: string, { password, ...fields }: Changes): Promise<User> {
  const secrets = password !== undefined && {
    passwordHash: password && (await hashPassword(password)),
    sessionVersion: sql`${users.sessionVersion} + 1`,
  };
  await changeUsers(async (tx) => {
    if (fields.role && fields.role !== "admin") await requireAnotherAdmin(tx, id);
    if (fields.email) await refuseTakenEmail(tx, id, fields.email);
    await tx
      .update(users)
      .set({ ...fields, ...secrets, updatedAt: new Date() })
      .where(eq(users.id, id));
  });
  return getUser(id);
}

async function refuseTakenEmail(tx: Database, id: string, email: string): Promise<void> {
  if (!(await tx.$count(users, and(eq(users.email, email), ne(users.id, id))))) return;
  const message = "An account with this e-mail address already exists.";
  throw new SluiceError(400, "email_taken", message, { fields: { email: message } });
}

export async function deleteUser(id: string): Promise<void> {
  const [row] = await changeUsers(async (tx) => {
    await requireAnotherAdmin(tx, id);
    for (const own of await tx.select().from(knowledge).where(eq(knowledge.userId, id)))
      await detach(tx, own.id);
    return tx.delete(users).where(eq(users.id, id)).returning();
  });
  await changed("models");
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
