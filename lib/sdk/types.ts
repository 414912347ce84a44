// The shapes that hooks receive. Each may carry more keys than are named, and those are kept.

export interface User {
  id: string;
  email: string;
  name: string;
  role: "admin" | "user" | "pending";
  groups: { id: string; name: string }[];
  profile_image_url: string;
  created_at: number;
  updated_at: number;
}

/** An entry of `GET /api/models`. */
export interface Model {
  id: string;
  name: string;
  object: "model";
  created: number;
  /** `"ollama"` on a connection marked local, else `"openai"`. */
  owned_by: "ollama" | "openai";
  info?: { id: string; name: string; base_model_id: string | null; meta: Record<string, unknown> };
  [key: string]: unknown;
}

export interface ContentPart {
  type: string;
  text?: string;
  [key: string]: unknown;
}

export interface ToolCall {
  id?: string;
  index?: number;
  type?: string;
  function?: { name?: string; arguments?: string };
  [key: string]: unknown;
}

export interface Message {
  role: string;
  content?: string | ContentPart[] | null;
  tool_calls?: ToolCall[] | null;
  [key: string]: unknown;
}

export interface Metadata {
  user_id: string;
  chat_id: string;
  message_id: string;
  /** `"open-webui"` for a turn in the browser, and absent for an API call. */
  interface?: "open-webui";
  filter_ids: string[];
  [key: string]: unknown;
}

/** What `inlet` and `request` receive: a chat completion request. */
export interface Body {
  model: string;
  messages: Message[];
  stream?: boolean | null;
  /** The same object as `ctx.metadata`. */
  metadata?: Metadata;
  [key: string]: unknown;
}

export interface Delta {
  role?: string;
  content?: string;
  reasoning_content?: string;
  tool_calls?: ToolCall[];
  [key: string]: unknown;
}

export interface Choice {
  index?: number;
  delta: Delta;
  finish_reason?: string | null;
  [key: string]: unknown;
}

export interface Usage {
  prompt_tokens?: number;
  completion_tokens?: number;
  total_tokens?: number;
  [key: string]: unknown;
}

/** What `stream` receives: one chunk of the reply. The last has `finish_reason`, and any `usage`. */
export interface StreamEvent {
  choices: Choice[];
  usage?: Usage;
  [key: string]: unknown;
}

export interface OutletMessage {
  id: string;
  role: string;
  content: string;
  usage?: Usage;
  [key: string]: unknown;
}

/** What `outlet` receives: the conversation, with the reply as its last message. */
export interface OutletBody {
  model: string;
  /** The reply's id. */
  id: string;
  chat_id: string;
  session_id: string | null;
  filter_ids: string[];
  messages: OutletMessage[];
  [key: string]: unknown;
}

/** Something to show in the chat, such as `{ type: "status", data: { description, done } }`. */
export interface UiEvent {
  type: string;
  data?: unknown;
}

export interface Completion {
  choices: { index: number; message: Message & { content: string | null }; finish_reason: string }[];
  usage?: Usage;
  [key: string]: unknown;
}

/** The HTTP request that began the turn. Its credentials are replaced by a token for this turn. */
export interface RequestInfo {
  method: string;
  /** With the origin at which a function reaches this server. */
  url: string;
  /** The caller's IP address, or its proxy's. */
  address: string;
  headers: Record<string, string>;
}

/** A passage from a file. */
export interface Chunk {
  id: string;
  text: string;
  fileId: string;
  /** The file's name. */
  name: string;
  /** From 1, where the file has pages. */
  page?: number;
  /** 1 for the best, and less for each that follows. */
  score: number;
  /** The reference through which it was found. */
  resource: { type: string; id: string };
}
