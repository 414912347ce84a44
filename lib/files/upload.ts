import { z } from "zod";
import { badRequest } from "@/lib/core/errors";
import { parsedIfJson } from "@/lib/core/json";
import { LIMITS } from "@/lib/core/limits";
import { parse } from "@/lib/core/parse";
import { query, readBytes } from "@/lib/http/parse";
import { indexFile, markPending } from "./indexing";
import { type FileRecord, findFile, storeFile } from "./store";

/** Room for a form's own lines around the largest file. */
const ENVELOPE_BYTES = 64 * 1024;

const options = z.object({
  process: z.stringbool().default(true),
  process_in_background: z.stringbool().default(true),
  metadata: z.looseObject({}).optional(),
});

/** Stores the `file` of a multipart form, and has it read unless the query says not to. */
export async function receiveUpload(userId: string, request: Request): Promise<FileRecord> {
  const body = await readBytes(request, LIMITS.uploadBytes, ENVELOPE_BYTES);
  const headers = { "content-type": request.headers.get("content-type") ?? "" };
  const form = await new Response(body as Uint8Array<ArrayBuffer>, { headers })
    .formData()
    .catch(() => undefined);
  const [given, text] = [form?.get("file"), form?.get("metadata")];
  if (!given || typeof given === "string")
    throw badRequest("Send the file as the field `file` of a multipart form.");
  const { process, process_in_background, metadata } = parse(options, {
    process: query(request, "process"),
    process_in_background: query(request, "process_in_background"),
    metadata: text ? parsedIfJson(text) : undefined,
  });

  const file = await storeFile(userId, {
    filename: given.name,
    contentType: given.type,
    metadata,
    bytes: Buffer.from(await given.arrayBuffer()),
  });
  if (!process || file.data.status) return file;
  await markPending(file.id);
  const indexing = indexFile(file.id);
  if (!process_in_background) await indexing;
  return (await findFile(file.id)) ?? file;
}
