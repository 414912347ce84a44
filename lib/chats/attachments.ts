import { notFound } from "@/lib/core/errors";
import type { JsonObject } from "@/lib/core/json";
import type { Reader } from "@/lib/files/access";
import { completeReference, imageParts } from "@/lib/files/references";
import { type FileRecord, isImage } from "@/lib/files/store";
import type { Message } from "@/lib/sdk/types";
import type { Attachment, ChatMessage } from "./message";

/** What a user attaches, as their message keeps it. */
export async function toAttachments(reader: Reader, ids: string[]): Promise<Attachment[]> {
  const attachments: Attachment[] = [];
  for (const id of new Set(ids)) {
    const reference = await completeReference(reader, { id });
    if (!reference) throw notFound("An attachment");
    const file = reference.file as FileRecord | undefined;
    const type = file ? (isImage(file) ? "image" : "file") : "collection";
    attachments.push({
      id,
      type,
      name: String(reference.name),
      url: file ? `/api/v1/files/${id}/content` : `/knowledge?id=${id}`,
    });
  }
  return attachments;
}

/** Those that have been deleted or withdrawn since are left out, so that the chat can go on. */
async function stillThere(
  reader: Reader,
  attachments: Attachment[],
): Promise<(JsonObject & { type: string; id: string })[]> {
  const found = await Promise.all(
    attachments.map(({ id }) => completeReference(reader, { id }).catch(() => undefined)),
  );
  return found.filter(Boolean) as (JsonObject & { type: string; id: string })[];
}

/** A chat's documents and collections stay in play for all its later turns. */
export function referencesOf(reader: Reader, messages: ChatMessage[]): Promise<JsonObject[]> {
  const attached = messages
    .flatMap(({ role, files = [] }) => (role === "user" ? files : []))
    .filter(({ type }) => type !== "image");
  return stillThere(reader, [...new Map(attached.map((one) => [one.id, one])).values()]);
}

/** Makes the function that gives one turn's user messages their images. */
export function userMessageMaker(reader: Reader): (text: string, files?: Attachment[]) => Promise<Message> {
  const spent = { bytes: 0 };
  return async (text, files = []) => {
    const attached = files.filter(({ type }) => type === "image");
    const images = await imageParts(reader, await stillThere(reader, attached), spent);
    return {
      role: "user",
      content: images.length ? [...(text ? [{ type: "text", text }] : []), ...images] : text,
    };
  };
}
