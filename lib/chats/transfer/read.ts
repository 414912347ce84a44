// Reads one chat of an export by Open WebUI, or by ChatGPT, which Open WebUI also takes.
import { randomUUID } from "node:crypto";
import { z } from "zod";
import { badRequest } from "@/lib/core/errors";
import { epochSeconds, isObject, type JsonObject } from "@/lib/core/json";
import { flag, listOf, maybe, text, words } from "@/lib/core/lenient";
import { withNumbers } from "@/lib/models/numbers";
import { failure, source, status, tagsIn } from "../filter-events";
import type { ChatMessage } from "../message";
import { type ChatParams, chatParams } from "../params";
import type { Chat } from "../storage";
import { childrenIn } from "../tree";
import { fromContent, fromOutput, texts } from "./content";

export interface ReadChat extends Omit<Chat, "id" | "userId" | "unindexed"> {
  /** A parent comes before its children. */
  messages: ChatMessage[];
  /** By message, in an export by Sluice. */
  verdicts: Map<string, Verdict>;
}

/** What the filters made of a message. */
const verdict = z.object({ admitted: flag, filtered: maybe(z.string()), withheldImages: listOf(words) });
type Verdict = z.infer<typeof verdict>;

/** Seconds, though some fields of an export have milliseconds. */
const time = maybe(
  z
    .number()
    .positive()
    .lt(1e14)
    .transform((n) => (n > 1e11 ? n / 1000 : n)),
);

const exportedMessage = z.object({
  id: text,
  parentId: maybe(words),
  role: text,
  content: texts,
  output: z.unknown().optional(),
  timestamp: time,
  model: maybe(words),
  error: maybe(failure),
  usage: maybe(z.looseObject({})),
  statusHistory: listOf(status),
  sources: listOf(source),
  sluice: maybe(verdict),
  files: listOf(z.object({ type: text, url: text, name: maybe(words) })),
});
type Exported = z.infer<typeof exportedMessage>;

export function readChat(item: JsonObject): ReadChat {
  const chat = isObject(item.chat) ? item.chat : item;
  const history = isObject(chat.history) ? chat.history : {};
  const given = entriesOf(chat, history).flatMap((entry) => exportedMessage.safeParse(entry).data ?? []);
  const createdAt = time.parse(item.created_at ?? chat.create_time ?? chat.timestamp) ?? epochSeconds();
  const { messages, ids } = toTree(given, createdAt, listOf(words).parse(chat.models)[0]);
  const last = messages.at(-1);
  if (!last) throw badRequest("It has no messages, or is not a chat.");
  const current = ids.get(text.parse(history.currentId ?? chat.current_node));
  return {
    title:
      text
        .parse(item.title || chat.title)
        .trim()
        .slice(0, 200) || "…",
    titled: true,
    tags: tagsIn(isObject(item.meta) && item.meta.tags ? item.meta.tags : chat.tags),
    pinned: flag.parse(item.pinned),
    archived: flag.parse(item.archived),
    params: paramsIn({ system: chat.system, ...(isObject(chat.params) && chat.params) }),
    currentId: current ?? last.id,
    createdAt: new Date(createdAt * 1000),
    updatedAt: new Date((time.parse(item.updated_at ?? chat.update_time) ?? last.timestamp) * 1000),
    messages,
    verdicts: new Map(
      given.flatMap(({ id, role, sluice }) =>
        sluice && (role === "user" || role === "assistant") ? [[ids.get(id) ?? "", sluice]] : [],
      ),
    ),
  };
}

function entriesOf(chat: JsonObject, history: JsonObject): JsonObject[] {
  const keyed = (map: JsonObject): JsonObject[] =>
    Object.entries(map).map(([id, value]) => ({ ...(isObject(value) && value), id }));
  if (isObject(chat.mapping)) return keyed(chat.mapping).map(fromChatGpt);
  if (isObject(history.messages) && Object.keys(history.messages).length) return keyed(history.messages);
  const list = Array.isArray(chat.messages) ? chat.messages.filter(isObject) : [];
  return list.map((message, i) => ({ ...message, id: String(i), parentId: String(i - 1) }));
}

const chatGptMessage = z.object({
  author: z.object({ role: z.string() }),
  create_time: z.unknown().optional(),
  content: z.object({ parts: listOf(z.string()) }),
  metadata: maybe(z.object({ model_slug: maybe(words) })),
});

function fromChatGpt({ id, parent, message }: JsonObject): JsonObject {
  const known = chatGptMessage.safeParse(message).data;
  const content = known?.content.parts.join("\n");
  const role = content && known?.author.role;
  return {
    id,
    parentId: parent,
    role,
    content,
    timestamp: known?.create_time,
    model: known?.metadata?.model_slug,
  };
}

/** Gives new ids. A message whose parent is missing, or that is in a circle, begins a branch of its own. */
function toTree(
  given: Exported[],
  createdAt: number,
  model: string | undefined,
): { messages: ChatMessage[]; ids: Map<string, string | null> } {
  const inOrder = given.toSorted((a, b) => (a.timestamp ?? 0) - (b.timestamp ?? 0));
  const byId = new Map(inOrder.map((one) => [one.id, one]));
  const children = childrenIn(inOrder.map(({ id, parentId = null }) => ({ message: { id, parentId } })));
  const ids = new Map<string, string | null>();
  const messages: ChatMessage[] = [];
  for (const root of [...inOrder.filter(({ parentId }) => !byId.has(parentId ?? "")), ...inOrder]) {
    const waiting = [root.id];
    for (let id = waiting.pop(); id !== undefined; id = waiting.pop()) {
      const one = byId.get(id);
      if (!one || ids.has(id)) continue;
      const parentId = ids.get(one.parentId ?? "") ?? null;
      const message = toMessage({ model, timestamp: createdAt, ...definedIn(one) }, parentId);
      // What follows a message that is left out follows its parent.
      ids.set(id, message?.id ?? parentId);
      if (message) messages.push(message);
      for (const child of children.get(id)?.toReversed() ?? []) waiting.push(child);
    }
  }
  return { messages, ids };
}

function definedIn<T extends object>(object: T): T {
  return Object.fromEntries(Object.entries(object).filter(([, value]) => value !== undefined)) as T;
}

/** Embeds are left out: they would run their scripts when the chat is opened. */
function toMessage(given: Exported, parentId: string | null): ChatMessage | undefined {
  const { role, content, model, error, usage, statusHistory, sources } = given;
  if (role !== "user" && role !== "assistant") return undefined;
  // Other addresses lead to files that stayed on the other server.
  const files = given.files.map((file) => ({
    ...file,
    url: /^(data:|https?:)/.test(file.url) ? file.url : "",
  }));
  const common = { id: randomUUID(), parentId, role, timestamp: Math.floor(given.timestamp ?? 0) } as const;
  if (role === "user")
    return { ...common, parts: [{ type: "text", text: content }], ...(files.length > 0 && { files }) };
  const output = fromOutput(given.output);
  return {
    ...{ ...common, model, usage, statusHistory, sources, files },
    parts: output.some(({ type }) => type === "text") || !content ? output : fromContent(content),
    state: error ? "failed" : "done",
    ...(error && { error: { code: "imported", message: error } }),
  };
}

function paramsIn(given: JsonObject): ChatParams {
  return Object.assign(
    {},
    ...Object.entries(withNumbers(given)).map(([key, value]) => chatParams.safeParse({ [key]: value }).data),
  );
}
