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

export interface Attachment {
  type: string;
  url: string;
  name?: string;
}

/** Passages from one place. `document` and `metadata` run in parallel. */
export interface Source {
  source: { id?: string; name?: string; url?: string };
  document: string[];
  metadata: { source?: string; name?: string; page?: number }[];
}

export interface CodeExecution {
  id: string;
  name?: string;
  code?: string;
  result?: { output?: string; error?: string; files?: Attachment[] };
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
  /** The model that an inlet sent the turn to instead. */
  routedTo?: string;
  state?: "streaming" | "done" | "stopped" | "failed" | "interrupted";
  /** The reply is being written, but is held until the outlets have checked it. */
  held?: boolean;
  error?: { code: string; message: string; filter?: ErrorDetails["filter"] };
  finishReason?: string;
  usage?: Usage;
  /** What filters' events have added. */
  statusHistory?: Status[];
  files?: Attachment[];
  embeds?: string[];
  sources?: Source[];
  codeExecutions?: CodeExecution[];
  followUps?: string[];
  favorite?: boolean;
}

type ListField = "statusHistory" | "sources";

export type MessageUpdate =
  | { type: "delta"; part: Part["type"]; text: string }
  | { type: "replace"; text: string }
  | { type: "set"; fields: Partial<ChatMessage> }
  | { [F in ListField]: { type: "append"; field: F; item: NonNullable<ChatMessage[F]>[number] } }[ListField];

/** A filter that emits in a loop must not grow a message without end. */
export const LIST_LENGTH = 500;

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
