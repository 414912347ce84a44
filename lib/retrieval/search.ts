import { asc, eq, inArray } from "drizzle-orm";
import { z } from "zod";
import { db } from "@/db/client";
import { chunks, files, knowledgeFiles } from "@/db/schema";
import { badRequest } from "@/lib/core/errors";
import type { Reader } from "@/lib/files/access";
import { indexedFile } from "@/lib/files/indexing";
import { getKnowledge } from "@/lib/knowledge/records";
import type { Chunk } from "@/lib/sdk/types";
import { best, searchFullText } from "./full-text";
import { chunkNumber, fileKeyOf } from "./postings";
import { searchVectors } from "./vectors";

/** What a body's `files` holds. */
export const reference = z.looseObject({
  type: z.string().default("collection"),
  id: z.string(),
  context: z.string().nullish(),
});
export type Reference = z.infer<typeof reference>;

export interface SearchOptions {
  k?: number;
  /** Small files come whole, so that "summarise this" works. */
  wholeIfSmall?: boolean;
}

const DEFAULT_K = 5;
/** In characters: one small file, all of a turn's small files, and all that `context: "full"` may ask for. */
const WHOLE = { one: 16_000, together: 32_000, asked: 2_000_000 };
const CANDIDATES = 30;
/** Reciprocal rank fusion's usual constant. */
const RANK_OFFSET = 60;

const COLUMNS = {
  key: files.key,
  id: files.id,
  name: files.name,
  size: files.textLength,
  chunks: files.chunkCount,
  terms: files.termCount,
};
type Indexed = {
  key: number;
  id: string;
  name: string;
  size: number;
  chunks: number;
  terms: number;
  from: Reference;
};

/** The chunks that answer a query, from references that `reader` must be allowed to read. */
export async function search(
  reader: Reader,
  references: Reference[],
  query: string,
  options: SearchOptions = {},
): Promise<Chunk[]> {
  const { k = DEFAULT_K, wholeIfSmall } = options;
  const scope = new Map<number, Indexed>();
  for (const from of references) {
    for (const file of await filesOf(reader, from))
      if (file.chunks && scope.get(file.key)?.from.type !== "file") scope.set(file.key, { ...file, from });
  }

  const whole = new Set<Indexed>();
  let size = 0;
  for (const file of [...scope.values()].reverse()) {
    const small =
      wholeIfSmall &&
      file.from.type === "file" &&
      file.size <= WHOLE.one &&
      size + file.size <= WHOLE.together;
    if (!small && file.from.context !== "full") continue;
    whole.add(file);
    size += file.size;
  }
  if (size > WHOLE.asked)
    throw badRequest(
      `The files that were asked for in full have more than the limit of ${WHOLE.asked} characters.`,
    );

  const found: Chunk[] = [];
  for (const file of [...whole].reverse()) found.push(...(await wholeText(file)));
  const rest = [...scope.values()].filter((file) => !whole.has(file));
  const ids = rest.length ? await rank(reader, rest, query, k) : [];
  // A request such as "compare these" has no words in common with long files. They get their beginnings.
  const attached = wholeIfSmall ? rest.filter(({ from }) => from.type === "file").slice(-k) : [];
  const missed = attached.filter(({ key }) => !ids.some((id) => fileKeyOf(id) === key));
  const length = Math.max(2, Math.ceil((k - ids.length) / missed.length));
  for (const { key } of missed) ids.push(...Array.from({ length }, (_, place) => chunkNumber(key, place)));

  const rows = ids.length ? await db().select().from(chunks).where(inArray(chunks.id, ids)) : [];
  rows.sort((a, b) => ids.indexOf(a.id) - ids.indexOf(b.id));
  return [
    ...found,
    ...rows.map((row) => toChunk(scope.get(row.fileKey) as Indexed, row, 1 / (1 + ids.indexOf(row.id)))),
  ];
}

async function filesOf(reader: Reader, { type, id }: Reference): Promise<Omit<Indexed, "from">[]> {
  if (type === "file")
    return db()
      .select(COLUMNS)
      .from(files)
      .where(eq(files.id, (await indexedFile(reader, id)).id));
  await getKnowledge(reader, id);
  return db()
    .select(COLUMNS)
    .from(knowledgeFiles)
    .innerJoin(files, eq(files.id, knowledgeFiles.fileId))
    .where(eq(knowledgeFiles.knowledgeId, id));
}

async function rank(reader: Reader, scope: Indexed[], query: string, k: number): Promise<number[]> {
  const keys = scope.map(({ key }) => key);
  const total = (count: "chunks" | "terms"): number => scope.reduce((sum, file) => sum + file[count], 0);
  const limit = Math.max(k, CANDIDATES);
  const lists = await Promise.all([
    searchFullText({ keys, chunks: total("chunks"), terms: total("terms") }, query, limit),
    searchVectors(keys, query, limit, reader),
  ]);
  const scores = new Map<number, number>();
  for (const list of lists)
    for (const [place, id] of list.entries())
      scores.set(id, (scores.get(id) ?? 0) + 1 / (RANK_OFFSET + place));
  return best(scores, k);
}

/** One passage for each page. */
async function wholeText(file: Indexed): Promise<Chunk[]> {
  const pages = new Map<number | null, typeof chunks.$inferSelect>();
  for (const row of await db()
    .select()
    .from(chunks)
    .where(eq(chunks.fileKey, file.key))
    .orderBy(asc(chunks.id))) {
    const page = pages.get(row.page);
    if (page) page.text += row.text;
    else pages.set(row.page, row);
  }
  return [...pages.values()].map((page) => toChunk(file, page, 1));
}

function toChunk({ id, name, from }: Indexed, row: typeof chunks.$inferSelect, score: number): Chunk {
  return {
    id: String(row.id),
    text: row.text.trim(),
    fileId: id,
    name,
    page: row.page ?? undefined,
    score,
    resource: { type: from.type, id: from.id },
  };
}
