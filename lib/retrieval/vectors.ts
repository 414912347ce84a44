// Search by meaning, with pgvector. Its table is not in the migrations, because a server may lack the extension.
import { and, asc, eq, gt, notExists, sql } from "drizzle-orm";
import { bigint, pgTable, text } from "drizzle-orm/pg-core";
import { type Database, db } from "@/db/client";
import { chunks, files } from "@/db/schema";
import { findUser, type User } from "@/lib/auth/users";
import { cached, changed } from "@/lib/core/cache";
import { badRequest, logFault, messageOf, SluiceError } from "@/lib/core/errors";
import { singleton } from "@/lib/core/singleton";
import { Store } from "@/lib/core/store";
import { type Embedder, type EmbeddingModel, embed } from "./embed";
import { arrayOf } from "./full-text";

const vectors = pgTable("vectors", {
  chunkId: bigint({ mode: "number" }).notNull(),
  model: text().notNull(),
  vector: text().notNull(),
});

const BATCH = 32;
const QUERY_LENGTH = 2000;
/** The statuses by which filters and servers refuse a text, or a batch as too large. */
const REFUSALS = [400, 413, 422];
const TIMEOUT_MS = { batch: 120_000, query: 10_000 };
const settings = new Store("settings");
const indexer = singleton<{ running?: boolean; again?: boolean; error?: string }>(
  "vector-indexer",
  () => ({}),
);

/** Vectors are kept by model, so going back to an earlier one costs nothing. */
const keyOf = ({ connection_id, model }: EmbeddingModel): string => `${connection_id} ${model}`;

function currentModel(): Promise<EmbeddingModel | null> {
  return cached(
    "connections",
    "embedding model",
    async () => ((await settings.get("embedding")) ?? null) as EmbeddingModel | null,
  );
}

async function hasPgvector(): Promise<boolean> {
  return (await db().$count(sql`pg_available_extensions`, sql`name = 'vector'`)) > 0;
}

export async function createVectorTable(tx: Database): Promise<void> {
  await tx.execute(sql`create extension if not exists vector`);
  await tx.execute(sql`create table if not exists vectors (
    chunk_id bigint not null references chunks (id) on delete cascade, model text not null, vector vector not null,
    primary key (chunk_id, model))`);
}

export async function setEmbeddingModel(model: EmbeddingModel | null, admin: User): Promise<void> {
  if (model) {
    await createVectorTable(db()).catch((error) => {
      throw badRequest(
        `This database cannot use pgvector, so search stays full-text only: ${messageOf(error.cause ?? error)}`,
      );
    });
    await embed(model, ["A test."], { user: admin }, AbortSignal.timeout(TIMEOUT_MS.batch));
  }
  await settings.set("embedding", model);
  await changed("connections");
  indexVectors();
}

export interface EmbeddingStatus {
  model: EmbeddingModel | null;
  pgvector: boolean;
  chunks: number;
  embedded: number;
  error: string | null;
}

export async function embeddingStatus(): Promise<EmbeddingStatus> {
  const model = await currentModel();
  const embedded = model ? await db().$count(vectors, eq(vectors.model, keyOf(model))) : 0;
  return {
    model,
    pgvector: await hasPgvector(),
    chunks: await db().$count(chunks),
    embedded,
    error: (model && indexer.error) ?? null,
  };
}

/** Embeds, in the background, the chunks that have no vector yet. */
export function indexVectors(): void {
  indexer.again = true;
  if (indexer.running) return;
  indexer.running = true;
  void (async () => {
    while (indexer.again) {
      indexer.again = false;
      indexer.error = undefined;
      await indexAll().catch(noteFailure);
    }
    indexer.running = false;
  })();
}

function noteFailure(error: unknown): void {
  if (error instanceof SluiceError) indexer.error = error.message;
  else logFault(error);
}

async function indexAll(): Promise<void> {
  for (let after = -1, model = await currentModel(); model && !indexer.again; model = await currentModel()) {
    const key = keyOf(model);
    const known = db()
      .select()
      .from(vectors)
      .where(and(eq(vectors.chunkId, chunks.id), eq(vectors.model, key)));
    const rows = await db()
      .select({ id: chunks.id, text: chunks.text, userId: files.userId })
      .from(chunks)
      .innerJoin(files, eq(files.key, chunks.fileKey))
      .where(and(gt(chunks.id, after), notExists(known)))
      .orderBy(asc(chunks.id))
      .limit(BATCH);
    const other = rows.findIndex(({ userId }) => userId !== rows[0]?.userId);
    const batch = other === -1 ? rows : rows.slice(0, other);
    const user = batch[0] && (await findUser(batch[0].userId));
    if (!user) return;
    after = batch.at(-1)?.id ?? after;
    await indexChunks(model, batch, user);
  }
}

/** What a filter or the model refuses stays findable by its words, and does not hold up the rest. */
async function indexChunks(
  model: EmbeddingModel,
  batch: { id: number; text: string }[],
  user: User,
): Promise<void> {
  try {
    const found = await embed(
      model,
      batch.map((row) => row.text),
      { user },
      AbortSignal.timeout(TIMEOUT_MS.batch),
    );
    const given = JSON.stringify(batch.map(({ id }, i) => ({ id, vector: JSON.stringify(found[i]) })));
    await db().execute(sql`insert into vectors select id, ${keyOf(model)}, vector::vector
      from json_to_recordset(${given}::text::json) as given (id bigint, vector text) join chunks using (id) on conflict do nothing`);
  } catch (error) {
    if (!(error instanceof SluiceError) || !REFUSALS.includes(error.status)) throw error;
    if (batch.length === 1) noteFailure(error);
    else for (const chunk of batch) await indexChunks(model, [chunk], user);
  }
}

/** Chunks' ids, nearest first. There are none without a model, or while it fails: full-text search goes on. */
export async function searchVectors(
  fileKeys: number[],
  query: string,
  limit: number,
  who: Embedder,
): Promise<number[]> {
  const model = await currentModel();
  if (!model || !query.trim()) return [];
  const signal = AbortSignal.timeout(TIMEOUT_MS.query);
  const [vector] = (await embed(model, [query], who, signal, QUERY_LENGTH).catch(noteFailure)) ?? [];
  if (!vector) return [];
  const comparable = sql`${chunks.fileKey} = any(${arrayOf(fileKeys)}::int[]) and vector_dims(${vectors.vector}) = ${vector.length}`;
  const rows = await db()
    .select({ id: chunks.id })
    .from(vectors)
    .innerJoin(chunks, eq(chunks.id, vectors.chunkId))
    .where(and(eq(vectors.model, keyOf(model)), comparable))
    .orderBy(sql`${vectors.vector} <=> ${JSON.stringify(vector)}::text::vector`)
    .limit(limit);
  return rows.map(({ id }) => id);
}
