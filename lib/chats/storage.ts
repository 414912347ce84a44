// Where a chat is kept: in the database or, if it is temporary, in memory alone.
import { and, asc, eq, sql } from "drizzle-orm";
import { db } from "@/db/client";
import { chats, messages } from "@/db/schema";
import { notFound } from "@/lib/core/errors";
import { isTemporary } from "./events";
import type { ChatMessage } from "./message";
import { inMemory } from "./temporary";

export type Chat = typeof chats.$inferSelect;
export type NewChat = Pick<Chat, "id" | "userId" | "title" | "params" | "currentId">;
export type MessageRow = Pick<
  typeof messages.$inferSelect,
  "id" | "data" | "admitted" | "filtered" | "rounds"
>;

export interface Storage {
  find(id: string): Promise<Chat | undefined>;
  /** Oldest first. */
  messages(chatId: string, only?: string): Promise<MessageRow[]>;
  /** Adds messages, and the chat itself if it is new. An old one may have been deleted since it was read. */
  add(chat: NewChat, added: ChatMessage[], isNew: boolean): Promise<void>;
  /** Tells whether it was changed. */
  change(id: string, fields: Partial<Chat>, unlessTitled?: boolean): Promise<boolean>;
  changeMessage(chatId: string, id: string, fields: Partial<MessageRow>): Promise<void>;
  delete(id: string): Promise<void>;
}

const STALE = { unindexed: sql`${chats.unindexed} + 1` };
const messageAt = (chatId: string, id: string | undefined) =>
  and(eq(messages.chatId, chatId), id === undefined ? undefined : eq(messages.id, id));

const inDatabase: Storage = {
  find: async (id) => (await db().select().from(chats).where(eq(chats.id, id)))[0],

  messages: (chatId, only) =>
    db().select().from(messages).where(messageAt(chatId, only)).orderBy(asc(messages.position)),

  add: (chat, added, isNew) =>
    db().transaction(async (tx) => {
      const set = { currentId: chat.currentId, updatedAt: new Date(), archived: false, ...STALE };
      const write = isNew
        ? tx.insert(chats).values(chat)
        : tx.update(chats).set(set).where(eq(chats.id, chat.id));
      if (!(await write.returning()).length) throw notFound("The chat");
      await tx.insert(messages).values(added.map((data) => ({ chatId: chat.id, id: data.id, data })));
    }),

  async change(id, fields, unlessTitled) {
    const changed = await db()
      .update(chats)
      .set({ ...fields, ...((fields.title || fields.tags) && STALE) })
      .where(and(eq(chats.id, id), unlessTitled ? eq(chats.titled, false) : undefined))
      .returning({ id: chats.id });
    return changed.length > 0;
  },

  async changeMessage(chatId, id, fields) {
    const update = db().update(messages).set(fields).where(messageAt(chatId, id));
    const data = fields.data as ChatMessage | undefined;
    if (!data || data.state === "streaming") await update;
    else await db().with(db().$with("saved").as(update)).update(chats).set(STALE).where(eq(chats.id, chatId));
  },

  delete: async (id) => void (await db().delete(chats).where(eq(chats.id, id))),
};

export function storageOf(chatId: string): Storage {
  return isTemporary(chatId) ? inMemory : inDatabase;
}
