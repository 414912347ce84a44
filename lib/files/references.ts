// The entries of a body's `files`, which name a file or a collection and hold none of its text.
import { notFound, SluiceError } from "@/lib/core/errors";
import { isObject, type JsonObject } from "@/lib/core/json";
import { LIMITS, megabytes } from "@/lib/core/limits";
import { findKnowledge } from "@/lib/knowledge/records";
import type { ContentPart } from "@/lib/sdk/types";
import { mayRead, mayReadFile, type Reader } from "./access";
import { type FileRecord, findFile, getFile, isImage, readFileBytes } from "./store";

function toReference(file: FileRecord): JsonObject {
  const { id, filename: name, meta } = file;
  return {
    type: "file",
    id,
    name,
    url: `/api/v1/files/${id}`,
    collection_name: meta.collection_name,
    status: "uploaded",
    size: meta.size,
    file,
  };
}

/** A reference with all that filters read of it, or undefined if it names nothing. Another's is a 404. */
export async function completeReference(reader: Reader, given: unknown): Promise<JsonObject | undefined> {
  if (!isObject(given) || typeof given.id !== "string") return undefined;
  const file = await findFile(given.id);
  const collection = file ? undefined : await findKnowledge(given.id);
  if (file ? !(await mayReadFile(reader, file)) : collection && !mayRead(reader, collection))
    throw notFound("The file or collection");
  if (file) return { ...given, ...toReference(file) };
  return collection && { ...given, type: "collection", id: collection.id, name: collection.name };
}

/** The images among these references, as parts of a message. Calls for one turn share `spent`. */
export async function imageParts(
  reader: Reader,
  references: { type: string; id: string }[],
  spent = { bytes: 0 },
): Promise<ContentPart[]> {
  const parts: ContentPart[] = [];
  for (const { id } of references.filter(({ type }) => type !== "collection")) {
    const file = await getFile(reader, id);
    if (!isImage(file)) continue;
    spent.bytes += file.meta.size;
    if (spent.bytes > LIMITS.conversationImageBytes) {
      const message = `The conversation's images are larger than the limit of ${megabytes(LIMITS.conversationImageBytes)}.`;
      throw new SluiceError(413, "request_too_large", message);
    }
    const url = `data:${file.meta.content_type};base64,${(await readFileBytes(id)).toString("base64")}`;
    parts.push({ type: "image_url", image_url: { url } });
  }
  return parts;
}
