// Chunks in Open WebUI's shapes.
import { z } from "zod";
import type { Source } from "@/lib/chats/message";
import type { Reader } from "@/lib/files/access";
import type { Chunk } from "@/lib/sdk/types";
import { search } from "./search";

export const queryForm = z.object({ query: z.string(), k: z.int().min(1).max(1000).nullish() });

/** In this shape, pages count from 0. */
export function metadataOf({ fileId, name, page }: Chunk): Source["metadata"][number] & { file_id: string } {
  return { source: fileId, file_id: fileId, name, page: page && page - 1 };
}

/** The answer of `/api/v1/retrieval/query/…`. A name is `file-{id}`, or a knowledge collection's id. */
export async function queryCollections(
  reader: Reader,
  names: string[],
  { query, k }: z.infer<typeof queryForm>,
): Promise<object> {
  const references = names.map((name) =>
    name.startsWith("file-") ? { type: "file", id: name.slice(5) } : { type: "collection", id: name },
  );
  const found = await search(reader, references, query, { k: k ?? 3 });
  return {
    ids: [found.map(({ id }) => id)],
    documents: [found.map(({ text }) => text)],
    metadatas: [found.map(metadataOf)],
    distances: [found.map(({ score }) => score)],
  };
}
