import { randomUUID } from "node:crypto";
import { asc, eq, inArray } from "drizzle-orm";
import { z } from "zod";
import { db } from "@/db/client";
import { groupMembers, groups, users } from "@/db/schema";
import { changed } from "@/lib/core/cache";
import { notFound } from "@/lib/core/errors";

export const groupForm = z.object({
  name: z.string().trim().min(1, "Enter a name.").max(200),
  description: z.string().max(2000).default(""),
  /** Absent to leave the members as they are. */
  user_ids: z.array(z.string()).max(20_000).optional(),
});

export interface Group {
  id: string;
  name: string;
  description: string;
  user_ids: string[];
}

export async function listGroups(): Promise<Group[]> {
  const rows = await db().select().from(groups).orderBy(asc(groups.name));
  const all = new Map(rows.map((row): [string, Group] => [row.id, { ...row, user_ids: [] }]));
  for (const { groupId, userId } of await db().select().from(groupMembers))
    all.get(groupId)?.user_ids.push(userId);
  return [...all.values()];
}

async function getGroup(id: string): Promise<Group> {
  const group = (await listGroups()).find((one) => one.id === id);
  if (!group) throw notFound("The group");
  return group;
}

export function groupsOf(userId: string): Promise<{ id: string; name: string }[]> {
  return db()
    .select({ id: groups.id, name: groups.name })
    .from(groups)
    .innerJoin(groupMembers, eq(groupMembers.groupId, groups.id))
    .where(eq(groupMembers.userId, userId))
    .orderBy(asc(groups.name));
}

/** Without `existing`, makes a new group. */
export async function saveGroup(
  { user_ids, ...set }: z.infer<typeof groupForm>,
  existing?: string,
): Promise<Group> {
  const id = existing ? (await getGroup(existing)).id : randomUUID();
  await db().transaction(async (tx) => {
    await tx
      .insert(groups)
      .values({ id, ...set })
      .onConflictDoUpdate({ target: groups.id, set });
    if (!user_ids) return;
    await tx.delete(groupMembers).where(eq(groupMembers.groupId, id));
    const members = await tx.select({ userId: users.id }).from(users).where(inArray(users.id, user_ids));
    if (members.length)
      await tx.insert(groupMembers).values(members.map((member) => ({ ...member, groupId: id })));
  });
  await changed("users");
  return getGroup(id);
}

/** A grant that names it then applies to nobody. */
export async function deleteGroup(id: string): Promise<void> {
  await getGroup(id);
  await db().delete(groups).where(eq(groups.id, id));
  await changed("users");
}
