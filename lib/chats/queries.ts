import { and, desc, eq, ne } from "drizzle-orm";
import { db } from "@/db/client";
import { chats, messages } from "@/db/schema";
import { notFound } from "@/lib/core/errors";
import { epochSeconds } from "@/lib/core/json";
import type { ToolRound } from "@/lib/tools/types";
import { CHATS_PER_PAGE, type ChatSummary } from "./events";
import type { ChatMessage } from "./message";

export type Chat = typeof chats.$inferSelect;

export interface StoredMessage {
  message: ChatMessage;
  admitted: boolean;
  filtered: string | undefined;
  rounds: ToolRound[];
}

const owned = (userId: string, id: string) => and(eq(chats.id, id), eq(chats.userId, userId));
const messageAt = (chatId: string, id: string) => and(eq(messages.chatId, chatId), eq(messages.id, id));

export async function listChats(userId: string, page: number): Promise<ChatSummary[]> {
  const rows = await db()
    .select()
    .from(chats)
    .where(eq(chats.userId, userId))
    .orderBy(desc(chats.updatedAt))
    .limit(CHATS_PER_PAGE)
    .offset((page - 1) * CHATS_PER_PAGE);
  return rows.map(({ id, title, updatedAt }) => ({ id, title, updated_at: epochSeconds(updatedAt) }));
}

export async function getChat(userId: string, id: string): Promise<Chat> {
  const [chat] = await db().select().from(chats).where(owned(userId, id));
  if (!chat) throw notFound("The chat");
  return chat;
}

/** An API caller may make a chat id up, but may not pass for being in someone else's chat. */
export async function refuseOthersChat(userId: string, id: string): Promise<void> {
  if (await db().$count(chats, and(eq(chats.id, id), ne(chats.userId, userId)))) throw notFound("The chat");
}

export async function findChat(id: string): Promise<Chat | undefined> {
  return (await db().select().from(chats).where(eq(chats.id, id)))[0];
}

export async function loadMessages(chatId: string): Promise<StoredMessage[]> {
  const rows = await db().select().from(messages).where(eq(messages.chatId, chatId));
  return rows.map(({ data, admitted, filtered, rounds }) => ({
    rounds: (rounds ?? []) as ToolRound[],
    message: data as ChatMessage,
    admitted,
    filtered: filtered?.text,
  }));
}

/** The messages from the first to the chat's current one. */
export async function loadBranch(chat: Chat): Promise<StoredMessage[]> {
  const byId = new Map((await loadMessages(chat.id)).map((stored) => [stored.message.id, stored]));
  const branch: StoredMessage[] = [];
  for (let at = byId.get(chat.currentId); at; at = byId.get(at.message.parentId ?? "")) branch.push(at);
  return branch.reverse();
}

/** Saves the two messages that begin a turn, and the chat itself if it is new. */
export async function beginTurn(
  chat: Pick<Chat, "id" | "userId" | "title">,
  question: ChatMessage,
  reply: ChatMessage,
): Promise<void> {
  const set = { currentId: reply.id, updatedAt: new Date() };
  await db().transaction(async (tx) => {
    await tx
      .insert(chats)
      .values({ ...chat, ...set })
      .onConflictDoUpdate({ target: chats.id, set });
    await tx
      .insert(messages)
      .values([question, reply].map((data) => ({ chatId: chat.id, id: data.id, data })))
      // A question that is asked again must pass the filters again.
      .onConflictDoUpdate({ target: [messages.chatId, messages.id], set: { admitted: false } });
  });
}

export async function admitMessage(chatId: string, id: string, filtered: string | undefined): Promise<void> {
  await db()
    .update(messages)
    .set({ admitted: true, filtered: filtered === undefined ? null : { text: filtered } })
    .where(messageAt(chatId, id));
}

export async function loadMessage(chatId: string, id: string): Promise<ChatMessage | undefined> {
  const [row] = await db().select().from(messages).where(messageAt(chatId, id));
  return row?.data as ChatMessage | undefined;
}

export async function saveMessage(chatId: string, data: ChatMessage, rounds?: ToolRound[]): Promise<void> {
  await db().update(messages).set({ data, rounds }).where(messageAt(chatId, data.id));
}

/** With `keepOther`, a title that something else has set meanwhile stays. Tells whether it was saved. */
export async function saveTitle(id: string, title: string, keepOther: boolean): Promise<boolean> {
  const where = and(eq(chats.id, id), keepOther ? eq(chats.titled, false) : undefined);
  return (
    (await db().update(chats).set({ title, titled: true }).where(where).returning({ id: chats.id })).length >
    0
  );
}

export async function saveTags(id: string, tags: string[]): Promise<void> {
  await db().update(chats).set({ tags }).where(eq(chats.id, id));
}

export async function deleteChatRow(userId: string, id: string): Promise<void> {
  await db().delete(chats).where(owned(userId, id));
}
