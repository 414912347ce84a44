// Temporary chats are in memory alone. Each process has a copy, and makes the same changes to it.
import { LRUCache } from "lru-cache";
import { badRequest, notFound } from "@/lib/core/errors";
import { catchUp, share } from "@/lib/core/peers";
import { singleton } from "@/lib/core/singleton";
import type { ChatMessage } from "./message";
import type { Chat, MessageRow, NewChat, Storage } from "./storage";

interface Kept {
  chat: Chat;
  rows: MessageRow[];
  /** Counts its changes. */
  version: number;
}

type Edit =
  | { type: "add"; currentId: string; added: ChatMessage[] }
  | { type: "chat"; fields: Partial<Chat> }
  | { type: "message"; messageId: string; fields: Partial<MessageRow> };

type Change = { id: string } & (Edit | { type: "create"; chat: NewChat } | { type: "delete" });

/** Characters of text, in all chats. Beyond that, those that were used longest ago are forgotten. */
const MAX_TEXT = 256_000_000;
/** So that one person's chats do not push out those of others. */
const EACH_PERSON = { chats: 50, text: MAX_TEXT / 4 };

const sizeOf = ({ rows }: Kept): number => lengthOf(rows.map(({ data }) => data as ChatMessage));

function lengthOf(messages: ChatMessage[]): number {
  return messages
    .flatMap(({ parts }) => parts)
    .reduce((sum, part) => sum + ((part.type === "tool" ? part.result : part.text)?.length ?? 0), 1);
}

const kept = singleton(
  "temporary-chats",
  () =>
    new LRUCache<string, Kept>({
      max: 2000,
      maxSize: MAX_TEXT,
      sizeCalculation: sizeOf,
      ttl: 60 * 60_000,
      ttlAutopurge: true,
      updateAgeOnGet: true,
    }),
);

/** So that a process that has missed a deletion does not bring the chat back. */
const deleted = singleton("deleted-temporary-chats", () => new LRUCache<string, true>({ max: 2000 }));

const times = (): Pick<Chat, "createdAt" | "updatedAt"> => ({ createdAt: new Date(), updatedAt: new Date() });

function apply(change: Change): void {
  const { id } = change;
  if (change.type === "delete") {
    deleted.set(id, true);
    kept.delete(id);
  } else if (change.type === "create") {
    const blank = { titled: true, tags: [], pinned: false, archived: false, unindexed: 0, ...times() };
    kept.set(id, { chat: { ...blank, ...change.chat }, rows: [], version: 1 });
  } else {
    const one = kept.get(id);
    // The cache measures only a value that is new to it.
    if (one) kept.set(id, { ...one, ...changed(one, change), version: one.version + 1 });
  }
}

function changed({ chat, rows }: Kept, change: Edit): Partial<Kept> {
  if (change.type === "chat") return { chat: { ...chat, ...change.fields } };
  if (change.type === "message")
    return { rows: rows.map((row) => (row.id === change.messageId ? { ...row, ...change.fields } : row)) };
  const blank = { admitted: false, filtered: null, rounds: null };
  return {
    chat: { ...chat, currentId: change.currentId, updatedAt: new Date() },
    rows: [...rows, ...change.added.map((data) => ({ ...blank, id: data.id, data }))],
  };
}

const tell = share<Change, [Kept[], string[]]>("temporary chats", {
  receive: apply,
  all: () => [[...kept.values()], [...deleted.keys()]],
  receiveAll([all, gone] = [[], []]) {
    for (const id of gone) apply({ id, type: "delete" });
    for (const one of all) {
      if (!deleted.has(one.chat.id) && one.version > (kept.peek(one.chat.id)?.version ?? 0))
        kept.set(one.chat.id, { ...one, chat: { ...one.chat, ...times() } });
    }
  },
});

async function make(...changes: Change[]): Promise<void> {
  for (const change of changes) {
    apply(change);
    tell(change);
  }
  await catchUp();
}

async function find(id: string): Promise<Kept | undefined> {
  await catchUp();
  return kept.get(id);
}

/** Deletes those of its owner's other chats that a growing one leaves no room for, the longest unused first. */
function roomFor({ id, userId }: NewChat, added: ChatMessage[]): Change[] {
  const own = kept.peek(id);
  let text = lengthOf(added) + (own ? sizeOf(own) : 0);
  if (text > EACH_PERSON.text) throw badRequest("This temporary chat is full. Start a new one.");
  const others = [...kept.values()].filter(({ chat }) => chat.userId === userId && chat.id !== id);
  return others.flatMap((other, i): Change[] => {
    text += sizeOf(other);
    return text > EACH_PERSON.text || i + 1 >= EACH_PERSON.chats
      ? [{ id: other.chat.id, type: "delete" }]
      : [];
  });
}

export const inMemory: Storage = {
  find: async (id) => (await find(id))?.chat,

  messages: async (chatId, only) =>
    (await find(chatId))?.rows.filter(({ id }) => only === undefined || id === only) ?? [],

  async add(chat, added, isNew) {
    const { id, currentId } = chat;
    if (!isNew && !kept.has(id)) throw notFound("The chat");
    const first: Change[] = isNew ? [{ id, type: "create", chat }] : [];
    return make(...roomFor(chat, added), ...first, { id, type: "add", currentId, added });
  },

  async change(id, fields, unlessTitled) {
    if (!kept.has(id) || unlessTitled) return false;
    await make({ id, type: "chat", fields });
    return true;
  },

  changeMessage: (id, messageId, fields) => make({ id, type: "message", messageId, fields }),

  delete: (id) => make({ id, type: "delete" }),
};
