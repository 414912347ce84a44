import { randomUUID } from "node:crypto";
import { db } from "@/db/client";
import { chats, messages } from "@/db/schema";
import { itemsIn, type Problem, takeEach } from "@/lib/core/import-file";
import { decodeText } from "@/lib/core/text";
import { storeFile } from "@/lib/files/store";
import { type ChatMessage, contentOf } from "../message";
import { indexChats } from "../search";
import { type ReadChat, readChat } from "./read";

const ROWS_AT_ONCE = 500;

/** Adds the chats in a file as new ones. One that cannot be read is named, and the others go in. */
export async function importChats(
  userId: string,
  bytes: Uint8Array,
): Promise<{ count: number; problems: Problem[] }> {
  const { items, problems } = await takeEach(itemsIn(decodeText(bytes), "chats"), readChat);
  for (const chat of items) for (const message of chat.messages) await storeImages(userId, message);
  const added = items.map((chat) => ({ ...chat, id: randomUUID(), userId }));
  const rows = added.flatMap(rowsOf);
  await db().transaction(async (tx) => {
    if (added.length) await tx.insert(chats).values(added);
    for (let at = 0; at < rows.length; at += ROWS_AT_ONCE)
      await tx.insert(messages).values(rows.slice(at, at + ROWS_AT_ONCE));
  });
  await indexChats(userId);
  return { count: added.length, problems };
}

/** A message that got no answer may have been refused, so it stays out of what later turns send. */
function rowsOf(chat: ReadChat & { id: string }): (typeof messages.$inferInsert)[] {
  const answered = new Set(chat.messages.filter(contentOf).map(({ parentId }) => parentId));
  return chat.messages.map((data) => {
    const known = chat.verdicts.get(data.id);
    return {
      chatId: chat.id,
      id: data.id,
      data: known?.filtered === undefined ? data : { ...data, imported: true },
      admitted: known?.admitted ?? answered.has(data.id),
      filtered: known && { text: known.filtered, images: known.withheldImages },
    };
  });
}

/** As files, so that a model is sent them again and the message stays small. */
async function storeImages(userId: string, { files = [] }: ChatMessage): Promise<void> {
  for (const [i, { url, name }] of files.entries()) {
    const start = /^data:image\/(png|jpeg|gif|webp);base64,/.exec(url)?.[0];
    if (!start) continue;
    const bytes = Buffer.from(url.slice(start.length), "base64");
    const { id, filename } = await storeFile(userId, { filename: name ?? "image", bytes });
    files[i] = { id, type: "image", name: filename, url: `/api/v1/files/${id}/content` };
  }
}
