// What a browser that follows a chat is sent, and how it keeps its copy.
import { applyUpdate, type ChatMessage, type MessageUpdate } from "./message";

export const CHATS_PER_PAGE = 60;

export interface ChatSummary {
  id: string;
  title: string;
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
  /** The branch that is shown. */
  messages: ChatMessage[];
  questions: Question[];
}

export type ChatEvent =
  | { type: "snapshot"; chat: ChatState }
  | { type: "chat"; fields: Partial<Omit<ChatState, "messages">> }
  /** A new message, which follows its parent, or the whole of one that is there. */
  | { type: "message"; message: ChatMessage }
  | { type: "update"; id: string; update: MessageUpdate }
  | { type: "notice"; notice: Notice }
  | { type: "deleted" };

export function applyEvent(chat: ChatState, event: ChatEvent): ChatState {
  if (event.type === "snapshot") return event.chat;
  if (event.type === "chat") return { ...chat, ...event.fields };
  if (event.type !== "message" && event.type !== "update") return chat;
  return { ...chat, messages: applyToMessages(chat.messages, event) };
}

function applyToMessages(
  messages: ChatMessage[],
  event: Extract<ChatEvent, { type: "message" | "update" }>,
): ChatMessage[] {
  const id = event.type === "message" ? event.message.id : event.id;
  const at = messages.findLastIndex((message) => message.id === id);
  const known = messages[at];
  if (event.type === "update") return known ? messages.with(at, applyUpdate(known, event.update)) : messages;
  if (known) return messages.with(at, event.message);
  const parent = messages.findLastIndex((message) => message.id === event.message.parentId);
  const begins = event.message.role === "user" || event.message.state === "streaming";
  return begins ? [...messages.slice(0, parent + 1), event.message] : messages;
}
