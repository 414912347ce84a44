import { desc, eq } from "drizzle-orm";
import { db } from "@/db/client";
import { chats } from "@/db/schema";
import { epochSeconds, type JsonObject } from "@/lib/core/json";
import { findFile, isImage, readFileBytes } from "@/lib/files/store";
import { removedWords, withoutWords } from "@/lib/turn/removed-words";
import { type Attachment, type ChatMessage, contentOf } from "../message";
import { loadMessages } from "../queries";
import type { Chat } from "../storage";
import { withoutThinking } from "../thinking";
import { branchTo, childrenIn } from "../tree";
import { toContent } from "./content";

/** A chat with all its branches, in the shape of Open WebUI's export. With `images`, those are in it too. */
export async function exportChat(chat: Chat, { images = false } = {}): Promise<JsonObject> {
  const { id, title, currentId, tags, userId, params, pinned, archived } = chat;
  const all = await loadMessages(id);
  const children = childrenIn(all);
  const removed = removedWords(
    all.flatMap(({ message, filtered }) =>
      message.role === "user" ? { original: contentOf(message), filtered } : [],
    ),
  );
  const messages = new Map<string, JsonObject>();
  for (const { message, admitted, filtered, withheldImages } of all) {
    const files = images && message.files ? await withImages(userId, message.files) : message.files;
    // A reply's saved version is the model's own text, from before the filters that check replies.
    const unchecked = message.role === "assistant" && filtered !== undefined;
    const sluice = {
      admitted,
      filtered: unchecked ? withoutWords(contentOf(message), removed) : filtered,
      withheldImages,
    };
    messages.set(message.id, {
      ...toExported(message),
      sluice,
      files,
      childrenIds: children.get(message.id) ?? [],
    });
  }
  return {
    id,
    user_id: userId,
    title,
    chat: {
      id,
      title,
      params,
      models: [messages.get(currentId)?.model ?? ""],
      history: { currentId, messages: Object.fromEntries(messages) },
      messages: branchTo(all, currentId).map(({ message }) => messages.get(message.id)),
    },
    meta: { tags },
    pinned,
    archived,
    folder_id: null,
    share_id: null,
    created_at: epochSeconds(chat.createdAt),
    updated_at: epochSeconds(chat.updatedAt),
  };
}

function toExported(message: ChatMessage): JsonObject {
  const { id, parentId, role, timestamp, model, state, error, usage, statusHistory, embeds, sources } =
    message;
  return {
    ...{ id, parentId, role, timestamp, model, usage, statusHistory, embeds, sources },
    content: toContent(message.parts),
    done: state && state !== "streaming",
    error: error && { content: error.message },
  };
}

async function withImages(userId: string, files: Attachment[]): Promise<Attachment[]> {
  const all: Attachment[] = [];
  for (const one of files) {
    const file = one.id ? await findFile(one.id) : undefined;
    const bytes = file?.user_id === userId && isImage(file) ? await readFileBytes(file.id) : undefined;
    const url = bytes && `data:${file?.meta.content_type};base64,${bytes.toString("base64")}`;
    all.push(url ? { type: "image", name: one.name, url } : one);
  }
  return all;
}

/** The text of a JSON array of all the user's chats, one chat at a time. */
export async function* exportAll(userId: string): AsyncGenerator<string> {
  const own = await db().select().from(chats).where(eq(chats.userId, userId)).orderBy(desc(chats.updatedAt));
  yield "[";
  for (const [i, chat] of own.entries())
    yield (i ? ",\n" : "") + JSON.stringify(await exportChat(chat, { images: true }));
  yield "]\n";
}

/** The branch that is shown, without reasoning and tool calls. */
export async function exportMarkdown(chat: Chat, userName: string): Promise<string> {
  const sections = branchTo(await loadMessages(chat.id), chat.currentId).map(({ message }) => {
    const own = message.role === "user";
    const names = message.files?.flatMap(({ name }) => (name ? `- ${name}` : [])).join("\n");
    const text = own ? contentOf(message) : withoutThinking(contentOf(message));
    const error = message.error && `> ${message.error.message}`;
    return [`## ${own ? userName : (message.routedTo ?? message.model ?? "Assistant")}`, names, text, error];
  });
  return `${[`# ${chat.title}`, ...sections.flat()].filter(Boolean).join("\n\n")}\n`;
}
