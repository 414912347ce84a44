import { and, desc, eq } from "drizzle-orm";
import { db } from "@/db/client";
import { chats } from "@/db/schema";
import { notFound } from "@/lib/core/errors";
import { epochSeconds } from "@/lib/core/json";
import type { ToolRound } from "@/lib/tools/types";
import { CHATS_PER_PAGE, type ChatSummary } from "./events";
import type { ChatMessage } from "./message";
import { type Chat, storageOf } from "./storage";

export interface StoredMessage {
  message: ChatMessage;
  admitted: boolean;
  filtered: string | undefined;
  withheldImages?: string[];
  rounds: ToolRound[];
}

export function toSummary({ id, title, pinned, archived, updatedAt }: Chat): ChatSummary {
  return { id, title, pinned, archived, updated_at: epochSeconds(updatedAt) };
}

/** Pinned chats first, and then the latest. */
export async function listChats(userId: string, page: number, archived: boolean): Promise<ChatSummary[]> {
  const rows = await db()
    .select()
    .from(chats)
    .where(and(eq(chats.userId, userId), eq(chats.archived, archived)))
    .orderBy(desc(chats.pinned), desc(chats.updatedAt), desc(chats.id))
    .limit(CHATS_PER_PAGE)
    .offset((page - 1) * CHATS_PER_PAGE);
  return rows.map(toSummary);
}

export async function getChat(userId: string, id: string): Promise<Chat> {
  const chat = await storageOf(id).find(id);
  if (chat?.userId !== userId) throw notFound("The chat");
  return chat;
}

/** An API caller may make a chat id up, but may not pass for being in someone else's chat. */
export async function refuseOthersChat(userId: string, id: string): Promise<void> {
  const chat = await storageOf(id).find(id);
  if (chat && chat.userId !== userId) throw notFound("The chat");
}

/** Oldest first. */
export async function loadMessages(chatId: string, only?: string): Promise<StoredMessage[]> {
  return (await storageOf(chatId).messages(chatId, only)).map(({ data, admitted, filtered, rounds }) => ({
    rounds: (rounds ?? []) as ToolRound[],
    message: data as ChatMessage,
    admitted,
    filtered: filtered?.text,
    withheldImages: filtered?.images,
  }));
}

export function admitMessage(
  chatId: string,
  id: string,
  text: string | undefined,
  images: string[] = [],
): Promise<void> {
  const fields = { admitted: true, filtered: text === undefined && !images.length ? null : { text, images } };
  return storageOf(chatId).changeMessage(chatId, id, fields);
}

export function saveMessage(chatId: string, data: ChatMessage, rounds?: ToolRound[]): Promise<void> {
  return storageOf(chatId).changeMessage(chatId, data.id, { data, ...(rounds && { rounds }) });
}
