// Files are kept in the database, so that every process on it has them.
import { randomUUID, subtle } from "node:crypto";
import { and, asc, desc, eq, getTableColumns, inArray, notExists, type SQL, sql } from "drizzle-orm";
import { db } from "@/db/client";
import { chats, chunks, files, knowledgeFiles, messages } from "@/db/schema";
import { notFound, SluiceError } from "@/lib/core/errors";
import { epochSeconds, type JsonObject } from "@/lib/core/json";
import { LIMITS, megabytes } from "@/lib/core/limits";
import { mayReadFile, type Reader } from "./access";

export interface FileRecord {
  id: string;
  user_id: string;
  filename: string;
  hash: string;
  meta: { name: string; content_type: string; size: number; collection_name: string; data: JsonObject };
  /** `status` is absent for a file that was stored and not read. */
  data: { status?: "pending" | "completed" | "failed"; error?: string };
  created_at: number;
  updated_at: number;
}

export interface Upload {
  filename: string;
  contentType?: string | null;
  metadata?: JsonObject | null;
  bytes: Buffer;
}

export interface Page<T> {
  items: T[];
  total: number;
}

const PER_PAGE = 50;
/** By how their bytes begin. These are the kinds that models take. */
const IMAGES = { png: /^\x89PNG/, jpeg: /^\xff\xd8\xff/, gif: /^GIF8[79]a/, webp: /^RIFF.{4}WEBP/s };

const { bytes: _, ...described } = getTableColumns(files);

export function isImage(file: FileRecord): boolean {
  return Object.keys(IMAGES).some((kind) => file.meta.content_type === `image/${kind}`);
}

export async function storeFile(
  userId: string,
  { filename, contentType, metadata, bytes }: Upload,
): Promise<FileRecord> {
  if (bytes.length > LIMITS.uploadBytes) {
    throw new SluiceError(
      413,
      "file_too_large",
      `The file is larger than the limit of ${megabytes(LIMITS.uploadBytes)}.`,
    );
  }
  const id = randomUUID();
  const name = filename.replace(/^.*[/\\]/s, "").slice(0, 255) || "file";
  const image = Object.entries(IMAGES).find(([, start]) => start.test(bytes.toString("latin1", 0, 12)))?.[0];
  const claimed = /^(?!image\/(png|jpeg|gif|webp))[\w.+-]+\/[\w.+-]+/i.exec(contentType ?? "")?.[0];
  const meta = {
    content_type: image ? `image/${image}` : (claimed ?? "application/octet-stream"),
    size: bytes.length,
    data: metadata ?? {},
  };
  const hash = Buffer.from(await subtle.digest("SHA-256", bytes as Uint8Array<ArrayBuffer>)).toString("hex");
  const [row] = await db()
    .insert(files)
    .values({ id, userId, name, hash, meta, bytes, status: image ? "completed" : null })
    .returning(described);
  return toRecord(row as Row);
}

type Row = Omit<typeof files.$inferSelect, "bytes">;

function toRecord({ id, userId, name, hash, meta, status, error, createdAt }: Row): FileRecord {
  return {
    id,
    user_id: userId,
    filename: name,
    hash,
    meta: { ...(meta as FileRecord["meta"]), name, collection_name: `file-${id}` },
    data: { status: status ?? undefined, error: error ?? undefined },
    created_at: epochSeconds(createdAt),
    updated_at: epochSeconds(createdAt),
  };
}

export async function findFile(id: string): Promise<FileRecord | undefined> {
  return (await db().select(described).from(files).where(eq(files.id, id))).map(toRecord)[0];
}

export async function getFile(reader: Reader, id: string): Promise<FileRecord> {
  const file = await findFile(id);
  if (!file || !(await mayReadFile(reader, file))) throw notFound("The file");
  return file;
}

/** Newest first. Without a page, all of them. */
export async function listFiles(where: SQL, page?: number): Promise<Page<FileRecord>> {
  const all = db().select(described).from(files).where(where).orderBy(desc(files.key));
  const rows = await (page ? all.limit(PER_PAGE).offset((page - 1) * PER_PAGE) : all);
  return { items: rows.map(toRecord), total: await db().$count(files, where) };
}

export function listOwnFiles(userId: string, page: number): Promise<Page<FileRecord>> {
  return listFiles(eq(files.userId, userId), page);
}

/** These two check no access. */
export async function readFileBytes(id: string): Promise<Buffer> {
  // Node decodes this much faster than the embedded database's driver decodes bytes.
  const [row] = await db()
    .select({ base64: sql<string>`encode(${files.bytes}, 'base64')` })
    .from(files)
    .where(eq(files.id, id));
  if (!row) throw notFound("The file");
  return Buffer.from(row.base64, "base64");
}

export async function readFileText(id: string): Promise<string> {
  const rows = await db()
    .select({ text: chunks.text })
    .from(chunks)
    .innerJoin(files, eq(files.key, chunks.fileKey))
    .where(eq(files.id, id))
    .orderBy(asc(chunks.id));
  return rows
    .map(({ text }) => text)
    .join("")
    .trim();
}

/** Its chunks go with it, and it leaves every collection. */
export async function deleteFile(userId: string, id: string): Promise<void> {
  const gone = await db()
    .delete(files)
    .where(and(eq(files.id, id), eq(files.userId, userId)))
    .returning({ id: files.id });
  if (!gone.length) throw notFound("The file");
}

/** Deletes those of these files that are the user's own, and in no collection or chat. */
export async function deleteLooseFiles(userId: string, ids: string[]): Promise<void> {
  if (!ids.length) return;
  const attached = db()
    .select({ one: sql`1` })
    .from(messages)
    .innerJoin(chats, eq(chats.id, messages.chatId))
    .where(and(eq(chats.userId, userId), sql`strpos(${messages.data}::text, ${files.id}) > 0`));
  const collected = db()
    .select({ one: sql`1` })
    .from(knowledgeFiles)
    .where(eq(knowledgeFiles.fileId, files.id));
  await db()
    .delete(files)
    .where(and(inArray(files.id, ids), eq(files.userId, userId), notExists(collected), notExists(attached)));
}
