// Reads the events that filters emit.
import { z } from "zod";
import { flag, listOf, maybe, text, words } from "@/lib/core/lenient";
import type { UiEvent } from "@/lib/sdk/types";
import type { Notice, Question } from "./events";
import { type ChatMessage, LIST_LENGTH, type MessageUpdate } from "./message";

const attachment = z.object({ type: z.string().catch("file"), url: z.string(), name: maybe(words) });
export const status = z.object({ description: text, done: flag, hidden: flag, action: maybe(words) });
export const source = z.object({
  number: maybe(z.int().positive()),
  source: z.object({ id: maybe(words), name: maybe(words), url: maybe(words) }).catch({}),
  document: z.union([z.array(text), words.transform((one) => [one])]).catch([]),
  metadata: z
    .array(z.object({ source: maybe(words), name: maybe(words), page: maybe(z.number()) }).catch({}))
    .catch([]),
});
const execution = z.object({
  type: z.literal("code_execution"),
  id: text,
  name: maybe(words),
  code: maybe(words),
  result: maybe(z.object({ output: maybe(words), error: maybe(words), files: listOf(attachment) })),
});
export const failure = z.union([
  words,
  z
    .object({ content: maybe(words), message: maybe(words), detail: maybe(words) })
    .transform(({ content, message, detail }) => content ?? message ?? detail),
]);

const fields = status.extend({
  files: listOf(attachment),
  embeds: listOf(z.string()),
  replace: flag,
  follow_ups: listOf(words),
  favorite: flag,
  sources: listOf(source),
  usage: maybe(z.looseObject({})),
  error: maybe(failure),
});

/** What an event changes in its reply. Text is no part of that: the turn passes it through the filters. */
export function updatesFor({ type, data }: UiEvent, reply: ChatMessage): MessageUpdate[] {
  const given = fields.safeParse(data).data;
  if (!given) return [];
  const set = (fields: Partial<ChatMessage>): MessageUpdate[] => [{ type: "set", fields }];
  const before = <T>(fresh: T[], old: T[] = []): T[] => [...fresh, ...old].slice(0, LIST_LENGTH);

  switch (type) {
    case "status": {
      const { description, done, hidden, action } = given;
      return [{ type: "append", field: "statusHistory", item: { description, done, hidden, action } }];
    }
    case "files":
    case "chat:message:files":
      return set({ files: before(given.files, reply.files) });
    case "embeds":
    case "chat:message:embeds":
      return set({ embeds: before(given.embeds, given.replace ? [] : reply.embeds) });
    case "source":
    case "citation": {
      const run = execution.safeParse(data).data;
      if (!run) return [{ type: "append", field: "sources", item: source.parse(data) }];
      const runs = new Map([...(reply.codeExecutions ?? []), run].map((one) => [one.id, one]));
      return set({ codeExecutions: [...runs.values()].slice(-LIST_LENGTH) });
    }
    case "chat:message:follow_ups":
      return set({ followUps: given.follow_ups });
    case "chat:message:favorite":
      return set({ favorite: given.favorite });
    case "chat:message:error":
    case "chat:completion": {
      const { sources, usage, error: message } = given;
      return set({
        ...(sources.length > 0 && { sources }),
        ...(usage && { usage }),
        ...(message && { error: { code: "filter_reported", message } }),
      });
    }
    default:
      return [];
  }
}

export function titleIn(data: unknown): string {
  return text
    .parse(z.object({ title: text }).safeParse(data).data?.title ?? data)
    .trim()
    .slice(0, 200);
}

export function tagsIn(data: unknown): string[] {
  const tag = z.union([words, z.object({ name: words }).transform(({ name }) => name)]);
  const list = z.object({ tags: z.unknown() }).safeParse(data).data?.tags ?? data;
  return [...new Set(listOf(tag).parse(list))].slice(0, 20).map((name) => name.slice(0, 100));
}

export function patchesIn(data: unknown): { id: string; content: string }[] {
  const patches = z.object({ messages: listOf(z.object({ id: z.string(), content: z.string() })) });
  return patches.safeParse(data).data?.messages ?? [];
}

const dialog = z.object({
  title: text,
  message: text,
  placeholder: text,
  value: text,
  type: text,
  code: text,
  content: text,
});

export function toQuestion({ type, data }: UiEvent, id: string): Question | undefined {
  const {
    title,
    message,
    placeholder,
    value,
    code,
    type: kind,
  } = dialog.safeParse(data).data ?? dialog.parse({});
  if (type === "execute") return { id, type, code };
  if (type === "confirmation") return { id, type, title, message };
  if (type === "input") return { id, type, title, message, placeholder, value, secret: kind === "password" };
  return undefined;
}

export function toNotice({ type, data }: UiEvent): Notice {
  const { content, code, type: level } = dialog.safeParse(data).data ?? dialog.parse({});
  if (type === "execute") return { type, code };
  if (type !== "notification") return { type: "other", name: type, data };
  return { type, content, level: z.enum(["info", "success", "warning", "error"]).catch("info").parse(level) };
}
