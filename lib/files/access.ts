import { and, eq, inArray } from "drizzle-orm";
import { db } from "@/db/client";
import { knowledge, knowledgeFiles } from "@/db/schema";
import { allAdmins, type User } from "@/lib/auth/users";
import { type Grant, isGranted } from "@/lib/models/access";

/** Someone who reads files. Being an admin opens none. */
export interface Reader {
  user: User;
  /** During a turn: the collections that are attached to its model. */
  lent?: string[];
  /** The functions that are waiting for what is read. */
  waiting?: string[];
}

export function mayRead(
  { user, lent }: Reader,
  row: { id: string; userId: string; accessGrants: unknown },
): boolean {
  return (
    row.userId === user.id || Boolean(lent?.includes(row.id)) || isGranted(user, row.accessGrants as Grant[])
  );
}

export async function readableCollections(reader: Reader): Promise<string[]> {
  return (await db().select().from(knowledge)).filter((row) => mayRead(reader, row)).map(({ id }) => id);
}

/** A file is for its owner, and for the readers of the collections that it is in. */
export async function mayReadFile(reader: Reader, file: { id: string; user_id: string }): Promise<boolean> {
  if (file.user_id === reader.user.id) return true;
  const shared = and(
    eq(knowledgeFiles.fileId, file.id),
    inArray(knowledgeFiles.knowledgeId, await readableCollections(reader)),
  );
  return (await db().$count(knowledgeFiles, shared)) > 0;
}

/** Of a model's collections, those that its users may draw on: the ones that an admin may still read. */
export async function lendable(ids: string[]): Promise<string[]> {
  const [rows, admins] = await Promise.all([
    db().select().from(knowledge).where(inArray(knowledge.id, ids)),
    allAdmins(),
  ]);
  return rows.filter((row) => admins.some((user) => mayRead({ user }, row))).map(({ id }) => id);
}
