// Where a chat is kept: in the database or, if it is temporary, in this process's memory alone.
import { and, asc, eq, sql } from "drizzle-orm";
import { LRUCache } from "lru-cache";
import { db } from "@/db/client";
import { chats, messages } from "@/db/schema";
import { singleton } from "@/lib/core/singleton";
import { isTemporary } from "./events";
import type { ChatMessage } from "./message";

export type Chat = typeof chats.$inferSelect;
export type NewChat = Pick<Chat, "id" | "userId" | "title" | "params" | "currentId">;
export type MessageRow = Pick<
  typeof messages.$inferSelect,
  "id" | "data" | "admitted" | "filtered" | "rounds"
>;

interface Storage {
  find(id: string): Promise<Chat | undefined>;
  /** Oldest first. */
  messages(chatId: string, only?: string): Promise<MessageRow[]>;
  /** Adds messages, and the chat itself if it is new. */
  add(chat: NewChat, added: ChatMessage[]): Promise<void>;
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

  add: (chat, added) =>
    db().transaction(async (tx) => {
      const set = { currentId: chat.currentId, updatedAt: new Date(), archived: false, ...STALE };
      await tx.insert(chats).values(chat).onConflictDoUpdate({ target: chats.id, set });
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

const temporary = singleton(
  "temporary-chats",
  () =>
    new LRUCache<string, { chat: Chat; rows: MessageRow[] }>({
      max: 2000,
      ttl: 60 * 60_000,
      ttlAutopurge: true,
      updateAgeOnGet: true,
    }),
);

const inMemory: Storage = {
  find: async (id) => temporary.get(id)?.chat,

  messages: async (chatId, only) =>
    temporary.get(chatId)?.rows.filter(({ id }) => only === undefined || id === only) ?? [],

  async add(chat, added) {
    const now = new Date();
    const blank = { titled: true, tags: [], pinned: false, archived: false, unindexed: 0 };
    const known = temporary.get(chat.id);
    temporary.set(chat.id, {
      chat: {
        ...(known?.chat ?? { ...blank, ...chat, createdAt: now }),
        currentId: chat.currentId,
        updatedAt: now,
      },
      rows: [
        ...(known?.rows ?? []),
        ...added.map((data) => ({ id: data.id, data, admitted: false, filtered: null, rounds: null })),
      ],
    });
  },

  async change(id, fields, unlessTitled) {
    const known = temporary.get(id);
    if (!known || unlessTitled) return false;
    known.chat = { ...known.chat, ...fields };
    return true;
  },

  async changeMessage(chatId, id, fields) {
    const known = temporary.get(chatId);
    if (known) known.rows = known.rows.map((row) => (row.id === id ? { ...row, ...fields } : row));
  },

  delete: async (id) => void temporary.delete(id),
};

export function storageOf(chatId: string): Storage {
  return isTemporary(chatId) ? inMemory : inDatabase;
}
