// The server and the browser both build a reply with `applyUpdate`, so they cannot disagree on it.

import type { ErrorDetails } from "@/lib/core/errors";
import type { Usage } from "@/lib/sdk/types";
import type { CallRecord } from "@/lib/tools/types";
import type { ToolLimit } from "@/lib/turn/tool-limit";

interface TextPart {
  type: "text" | "reasoning";
  text: string;
}

/** A tool call. In a held reply it has no arguments and no result: outlets do not check those. */
export interface ToolPart extends Omit<CallRecord, "arguments" | "extra"> {
  type: "tool";
  round: number;
  arguments?: string;
}

export type Part = TextPart | ToolPart;

export interface Status {
  description: string;
  done?: boolean;
  hidden?: boolean;
  action?: string;
}

export interface Attachment {
  /** For a file or collection that the user attached. */
  id?: string;
  type: string;
  url: string;
  name?: string;
}

/** Passages from one place. `document` and `metadata` run in parallel. */
export interface Source {
  /** By which the model was told to cite it. */
  number?: number;
  source: { id?: string; name?: string; url?: string };
  document: string[];
  /** Pages count from 0. */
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
  /** Its cleaned version came from a file, and so may be anything. */
  imported?: boolean;
  /** The rest is for replies. */
  model?: string;
  /** The model that an inlet sent the turn to instead. */
  routedTo?: string;
  state?: "streaming" | "done" | "stopped" | "failed" | "interrupted";
  /** The reply is being written, but is held until the outlets have checked it. */
  held?: boolean;
  error?: { code: string; message: string; filter?: ErrorDetails["filter"] };
  /** It was stopped before the filters had let the user's message through. */
  unsent?: boolean;
  finishReason?: string;
  toolLimit?: ToolLimit;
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
  | { type: "delta"; part: TextPart["type"]; text: string }
  | { type: "tool"; part: ToolPart }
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
    case "tool": {
      const at = parts.findLastIndex((part) => part.type === "tool" && part.id === update.part.id);
      return { ...message, parts: at === -1 ? [...parts, update.part] : parts.with(at, update.part) };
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
