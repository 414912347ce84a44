import { randomUUID } from "node:crypto";
import { and, desc, eq, inArray } from "drizzle-orm";
import { z } from "zod";
import { db } from "@/db/client";
import { files, knowledge, knowledgeFiles } from "@/db/schema";
import type { User } from "@/lib/auth/users";
import { changed } from "@/lib/core/cache";
import { badRequest, notFound, SluiceError } from "@/lib/core/errors";
import { epochSeconds } from "@/lib/core/json";
import { mayRead, type Reader } from "@/lib/files/access";
import { indexedFile } from "@/lib/files/indexing";
import { type FileRecord, getFile, isImage, listFiles, type Page } from "@/lib/files/store";
import { type Grant, grant, isGranted } from "@/lib/models/access";
import { detach } from "@/lib/models/records";

export const knowledgeForm = z.object({
  name: z.string().trim().min(1, "Enter a name.").max(200),
  description: z.string().max(2000).default(""),
  access_grants: z.array(grant).nullish(),
});
type Form = z.infer<typeof knowledgeForm>;
type Row = typeof knowledge.$inferSelect;

export interface Knowledge {
  id: string;
  user_id: string;
  name: string;
  description: string;
  meta: null;
  access_grants: Grant[];
  write_access: boolean;
  created_at: number;
  updated_at: number;
}

function toKnowledge(
  user: User,
  { id, userId, name, description, accessGrants, createdAt, updatedAt }: Row,
): Knowledge {
  const access_grants = accessGrants as Grant[];
  const write_access =
    userId === user.id ||
    isGranted(
      user,
      access_grants.filter(({ permission }) => permission === "write"),
    );
  return {
    id,
    user_id: userId,
    name,
    description,
    meta: null,
    access_grants,
    write_access,
    created_at: epochSeconds(createdAt),
    updated_at: epochSeconds(updatedAt),
  };
}

export async function findKnowledge(id: string): Promise<Row | undefined> {
  return (await db().select().from(knowledge).where(eq(knowledge.id, id)))[0];
}

export async function getKnowledge(reader: Reader, id: string): Promise<Knowledge> {
  const row = await findKnowledge(id);
  if (!row || !mayRead(reader, row)) throw notFound("The collection");
  return toKnowledge(reader.user, row);
}

export async function listKnowledge(user: User): Promise<Knowledge[]> {
  const rows = await db().select().from(knowledge).orderBy(desc(knowledge.createdAt));
  return rows.filter((row) => mayRead({ user }, row)).map((row) => toKnowledge(user, row));
}

async function getWritable(user: User, id: string, { asOwner = false } = {}): Promise<Knowledge> {
  const found = await getKnowledge({ user }, id);
  if (asOwner ? found.user_id === user.id : found.write_access) return found;
  throw new SluiceError(
    403,
    "forbidden",
    "This collection is shared with you, but you may not change it in that way.",
  );
}

export async function createKnowledge(user: User, { access_grants, ...form }: Form): Promise<Knowledge> {
  const id = randomUUID();
  await db()
    .insert(knowledge)
    .values({ id, userId: user.id, ...form, accessGrants: access_grants ?? [] });
  return getKnowledge({ user }, id);
}

/** Only its owner decides who else has it. */
export async function updateKnowledge(
  user: User,
  id: string,
  { access_grants, ...form }: Form,
): Promise<Knowledge> {
  const own = (await getWritable(user, id)).user_id === user.id;
  await db()
    .update(knowledge)
    .set({ ...form, accessGrants: (own && access_grants) || undefined, updatedAt: new Date() })
    .where(eq(knowledge.id, id));
  return getKnowledge({ user }, id);
}

/** Its files stay their owners'. */
export async function deleteKnowledge(user: User, id: string): Promise<void> {
  await getWritable(user, id, { asOwner: true });
  await db().transaction(async (tx) => {
    await tx.delete(knowledge).where(eq(knowledge.id, id));
    await detach(tx, id);
  });
  await changed("models");
}

export async function filesIn(reader: Reader, id: string, page?: number): Promise<Page<FileRecord>> {
  await getKnowledge(reader, id);
  return listFiles(
    inArray(
      files.id,
      db()
        .select({ id: knowledgeFiles.fileId })
        .from(knowledgeFiles)
        .where(eq(knowledgeFiles.knowledgeId, id)),
    ),
    page,
  );
}

export async function withFiles(reader: Reader, id: string): Promise<Knowledge & { files: FileRecord[] }> {
  return { ...(await getKnowledge(reader, id)), files: (await filesIn(reader, id)).items };
}

/** A file that is only shared with the user cannot be shared on. */
export async function addFile(user: User, id: string, fileId: string): Promise<void> {
  await getWritable(user, id);
  const file = await getFile({ user }, fileId);
  if (file.user_id !== user.id) throw notFound("The file");
  if (isImage(file)) throw badRequest("An image has no text to search. Attach it to a message instead.");
  if (!file.data.status)
    throw badRequest("The file was uploaded with process=false, so it has not been read.");
  await indexedFile({ user }, fileId);
  await db().insert(knowledgeFiles).values({ knowledgeId: id, fileId }).onConflictDoNothing();
}

export async function removeFile(user: User, id: string, fileId: string): Promise<void> {
  await getWritable(user, id);
  await db()
    .delete(knowledgeFiles)
    .where(and(eq(knowledgeFiles.knowledgeId, id), eq(knowledgeFiles.fileId, fileId)));
}
