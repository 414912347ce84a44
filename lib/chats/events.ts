// What a browser that follows a chat is sent, and how it keeps its copy.
import { applyUpdate, type ChatMessage, type MessageUpdate } from "./message";
import type { ChatParams } from "./params";

export const CHATS_PER_PAGE = 60;

/** Open WebUI's mark on a temporary chat's id, which filters look for. */
export const TEMPORARY = "local:";

export function isTemporary(chatId: string | undefined): boolean {
  return chatId?.startsWith(TEMPORARY) ?? false;
}

export interface ChatSummary {
  id: string;
  title: string;
  pinned: boolean;
  archived: boolean;
  updated_at: number;
}

/** Something that a filter is waiting for. The browser answers `execute` without asking the user. */
export type Question = { id: string } & (
  | { type: "confirmation"; title: string; message: string }
  | { type: "input"; title: string; message: string; placeholder: string; value: string; secret: boolean }
  | { type: "execute"; code: string }
  | { type: "approval"; callId: string; name: string; arguments: string }
);

/** Happens once, and is no part of the chat. */
export type Notice =
  | { type: "notification"; level: "info" | "success" | "warning" | "error"; content: string }
  | { type: "execute"; code: string }
  | { type: "other"; name: string; data: unknown };

export interface ChatState {
  title: string;
  tags: string[];
  pinned: boolean;
  archived: boolean;
  params: ChatParams;
  /** The branch that is shown. */
  messages: ChatMessage[];
  /** The ids of messages that stand in for each other, oldest first. */
  forks: string[][];
  questions: Question[];
}

export type ChatEvent =
  | { type: "snapshot"; chat: ChatState }
  | { type: "chat"; fields: Partial<Omit<ChatState, "messages">> }
  /** The whole of a message that has changed. */
  | { type: "message"; message: ChatMessage }
  /** These take the place of all that follows the first one's parent. */
  | { type: "branch"; messages: ChatMessage[] }
  | { type: "update"; id: string; update: MessageUpdate }
  | { type: "notice"; notice: Notice }
  | { type: "deleted" };

export function applyEvent(chat: ChatState, event: ChatEvent): ChatState {
  if (event.type === "snapshot") return event.chat;
  if (event.type === "chat") return { ...chat, ...event.fields };
  const { messages } = chat;
  if (event.type === "branch") {
    const parent = messages.findLastIndex(({ id }) => id === event.messages[0]?.parentId);
    return { ...chat, messages: [...messages.slice(0, parent + 1), ...event.messages] };
  }
  if (event.type !== "message" && event.type !== "update") return chat;
  const id = event.type === "message" ? event.message.id : event.id;
  const at = messages.findLastIndex((message) => message.id === id);
  const known = messages[at];
  if (!known) return chat;
  const changed = event.type === "message" ? event.message : applyUpdate(known, event.update);
  return { ...chat, messages: messages.with(at, changed) };
}
