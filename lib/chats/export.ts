import { epochSeconds, type JsonObject } from "@/lib/core/json";
import { type ChatMessage, contentOf } from "./message";
import { findChat, loadBranch, loadMessages } from "./queries";

/** A chat with all its branches, in the shape of Open WebUI's export. */
export async function exportChat(id: string): Promise<JsonObject | undefined> {
  const chat = await findChat(id);
  if (!chat) return undefined;
  const all = (await loadMessages(id))
    .map(({ message }) => message)
    .sort((a, b) => a.timestamp - b.timestamp);
  const messages = new Map(all.map((message) => [message.id, toExported(message)]));
  for (const message of all) messages.get(message.parentId ?? "")?.childrenIds.push(message.id);
  const { title, currentId, tags, userId } = chat;
  return {
    id,
    user_id: userId,
    title,
    chat: {
      id,
      title,
      models: [messages.get(currentId)?.model],
      history: { currentId, messages: Object.fromEntries(messages) },
      messages: (await loadBranch(chat)).map(({ message }) => messages.get(message.id)),
    },
    meta: { tags },
    pinned: false,
    archived: false,
    folder_id: null,
    share_id: null,
    created_at: epochSeconds(chat.createdAt),
    updated_at: epochSeconds(chat.updatedAt),
  };
}

function toExported(message: ChatMessage): JsonObject & { childrenIds: string[] } {
  const { id, parentId, role, timestamp, model, state, error, usage, statusHistory, files, embeds, sources } =
    message;
  return {
    ...{ id, parentId, role, timestamp, model, usage, statusHistory, files, embeds, sources },
    childrenIds: [],
    content: contentOf(message),
    done: state && state !== "streaming",
    error: error && { content: error.message },
  };
}
