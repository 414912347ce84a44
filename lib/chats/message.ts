// The server and the browser both build a reply with `applyUpdate`, so they cannot disagree on it.
import type { ErrorDetails } from "@/lib/core/errors";
import type { Usage } from "@/lib/sdk/types";

export interface Part {
  type: "text" | "reasoning";
  text: string;
}

export interface Status {
  description: string;
  done?: boolean;
  hidden?: boolean;
  action?: string;
}

export interface ChatMessage {
  id: string;
  parentId: string | null;
  role: "user" | "assistant";
  /** Seconds since the epoch. */
  timestamp: number;
  parts: Part[];
  /** The rest is for replies. */
  model?: string;
  state?: "streaming" | "done" | "stopped" | "failed" | "interrupted";
  /** The reply is being written, but is held until the outlets have checked it. */
  held?: boolean;
  error?: { code: string; message: string; filter?: ErrorDetails["filter"] };
  finishReason?: string;
  usage?: Usage;
  statusHistory?: Status[];
}

type ListField = "statusHistory";

export type MessageUpdate =
  | { type: "delta"; part: Part["type"]; text: string }
  | { type: "replace"; text: string }
  | { type: "set"; fields: Partial<ChatMessage> }
  | { [F in ListField]: { type: "append"; field: F; item: NonNullable<ChatMessage[F]>[number] } }[ListField];

/** A filter that emits in a loop must not grow a message without end. */
const LIST_LENGTH = 500;

export function applyUpdate(message: ChatMessage, update: MessageUpdate): ChatMessage {
  const { parts } = message;
  switch (update.type) {
    case "delta": {
      const last = parts.at(-1);
      if (last?.type !== update.part)
        return { ...message, parts: [...parts, { type: update.part, text: update.text }] };
      return { ...message, parts: parts.with(-1, { type: last.type, text: last.text + update.text }) };
    }
    case "replace":
      return {
        ...message,
        parts: [...parts.filter(({ type }) => type !== "text"), { type: "text", text: update.text }],
      };
    case "set":
      return { ...message, ...update.fields };
    case "append":
      return {
        ...message,
        [update.field]: [...(message[update.field] ?? []), update.item].slice(-LIST_LENGTH),
      };
  }
}

export function contentOf({ parts }: ChatMessage): string {
  return parts.map((part) => (part.type === "text" ? part.text : "")).join("");
}

export interface ChatSummary {
  id: string;
  title: string;
  updated_at: number;
}

/** What a browser that follows a chat is sent. */
export type ChatEvent =
  | { type: "snapshot"; title: string; messages: ChatMessage[] }
  /** A new message, which follows its parent, or the whole of one that is there. */
  | { type: "message"; message: ChatMessage }
  | { type: "update"; id: string; update: MessageUpdate }
  | { type: "title"; title: string }
  | { type: "deleted" };

/** The messages of the shown branch after an event. */
export function applyEvent(messages: ChatMessage[], event: ChatEvent): ChatMessage[] {
  if (event.type === "snapshot") return event.messages;
  if (event.type !== "message" && event.type !== "update") return messages;
  const id = event.type === "message" ? event.message.id : event.id;
  const at = messages.findLastIndex((message) => message.id === id);
  const known = messages[at];
  if (event.type === "update") return known ? messages.with(at, applyUpdate(known, event.update)) : messages;
  if (known) return messages.with(at, event.message);
  const parent = messages.findLastIndex((message) => message.id === event.message.parentId);
  const begins = event.message.role === "user" || event.message.state === "streaming";
  return begins ? [...messages.slice(0, parent + 1), event.message] : messages;
}
