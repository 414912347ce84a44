// Files are kept in the database, so that every process on it has them.
import { hash, randomUUID } from "node:crypto";
import { and, eq, getTableColumns, inArray, ne } from "drizzle-orm";
import { db } from "@/db/client";
import { files } from "@/db/schema";
import { notFound, SluiceError } from "@/lib/core/errors";
import { epochSeconds, isObject, type JsonObject } from "@/lib/core/json";
import { LIMITS, megabytes } from "@/lib/core/limits";

export interface FileRecord {
  id: string;
  user_id: string;
  filename: string;
  hash: string;
  meta: { name: string; content_type: string; size: number; data: JsonObject };
  data: JsonObject;
  created_at: number;
  updated_at: number;
}

interface Upload {
  filename: string;
  contentType?: string | null;
  metadata?: JsonObject | null;
  bytes: Buffer;
}

const { bytes: _, ...described } = getTableColumns(files);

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
  const content_type = /^[\w.+-]+\/[\w.+-]+/.exec(contentType ?? "")?.[0] ?? "application/octet-stream";
  const meta = { name, content_type, size: bytes.length, data: metadata ?? {} };
  await db()
    .insert(files)
    .values({ id, userId, hash: hash("sha256", bytes), meta, bytes });
  return getFile(userId, id);
}

export async function findFile(id: string): Promise<FileRecord | undefined> {
  const [row] = await db().select(described).from(files).where(eq(files.id, id));
  if (!row) return undefined;
  const meta = row.meta as FileRecord["meta"];
  const time = epochSeconds(row.createdAt);
  return {
    id,
    user_id: row.userId,
    filename: meta.name,
    hash: row.hash,
    meta,
    data: {},
    created_at: time,
    updated_at: time,
  };
}

export async function getFile(userId: string, id: string): Promise<FileRecord> {
  const file = await findFile(id);
  if (file?.user_id !== userId) throw notFound("The file");
  return file;
}

export async function readFileBytes(id: string): Promise<Buffer> {
  const [row] = await db().select({ bytes: files.bytes }).from(files).where(eq(files.id, id));
  if (!row) throw notFound("The file");
  return row.bytes;
}

/** Filters open the files that a request refers to, so it must not refer to anyone else's. */
export async function refuseOthersFiles(userId: string, references: unknown): Promise<void> {
  const ids = [references]
    .flat()
    .flatMap((reference) =>
      isObject(reference) ? [reference.id, isObject(reference.file) && reference.file.id] : reference,
    )
    .filter((id) => typeof id === "string");
  if (ids.length && (await db().$count(files, and(inArray(files.id, ids), ne(files.userId, userId)))))
    throw notFound("The file");
}
