// What the editor knows of TypeScript functions: their names, and the server's check of their types.
import type { CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import { typescriptLanguage } from "@codemirror/lang-javascript";
import type { Diagnostic } from "@codemirror/lint";
import type { Extension, Text } from "@codemirror/state";
import type * as sdk from "@/lib/sdk";
import type { Diagnostic as Reported } from "@/lib/workbench/check-types";
import { api } from "../../api";

/** By name, how it is used. The compiler sees to it that none is missing. */
type Usage<T> = Record<keyof T, string>;

const SDK: Usage<typeof sdk> = {
  anyOf: "({ words, patterns }): RegExp",
  defineFilter: "({ inlet, request, stream, flush, outlet })",
  defineAction: "({ action, actions })",
  definePipe: "({ pipe, pipes })",
  defineTools: "({ tools })",
  estimateTokens: "(text): number",
  lastMessage: "(body, role): Message | undefined",
  mapText: "(messages, (text) => text)",
  pattern: "(): ZodString",
  replaceInStream: "(pattern, replacement): { stream, flush }",
  secret: "(): ZodString",
  sourceTags: "(chunks): string",
  textEvent: "(text): StreamEvent",
  textOf: "(message): string",
  z: "Zod",
};

const CONTEXT: Usage<sdk.Context> = {
  ask: "(event): Promise<unknown>",
  chatId: "string",
  complete: "(body): Promise<Completion>",
  emit: "({ type, data }): Promise<void>",
  messageId: "string",
  metadata: "object",
  model: "Model",
  request: "RequestInfo",
  retrieve: "(query, { k, files }): Promise<Chunk[]>",
  signal: "AbortSignal",
  state: "object",
  salt: "string",
  store: "Store",
  task: "string | undefined",
  user: "User",
  userValves: "object",
  valves: "object",
};

const MEMBERS: Record<string, Record<string, string>> = {
  ctx: CONTEXT,
  "ctx.store": {
    get: "(key)",
    set: "(key, value, { ttl })",
    increment: "(key, { ttl, by })",
    delete: "(key)",
  } satisfies Usage<sdk.Store>,
  "ctx.request": {
    method: "string",
    url: "string",
    address: "string",
    headers: "object",
  } satisfies Usage<sdk.RequestInfo>,
  "ctx.user": {
    id: "string",
    email: "string",
    name: "string",
    role: '"admin" | "user"',
    groups: "{ id, name }[]",
  },
  "ctx.model": {
    id: "string",
    name: "string",
    owned_by: '"ollama" | "openai"',
    info: "{ base_model_id, meta }",
  },
  "ctx.metadata": {
    chat_id: "string",
    message_id: "string",
    user_id: "string",
    interface: "string",
    filter_ids: "string[]",
  },
};

/** The keys in the source's `valves: z.object({ … })`, or `userValves`. */
function valvesIn(source: string, kind: string): Record<string, string> {
  let rest = source.split(new RegExp(`\\b${kind}\\s*[:=]\\s*z\\.object\\(\\{`))[1] ?? "";
  rest = rest.slice(0, 20_000).replace(/(["'`])(?:\\.|(?!\1).)*\1/g, "");
  // Innermost brackets first, until the object's own end is the first that closes.
  for (let before = ""; before !== rest; )
    [before, rest] = [rest, rest.replace(/\([^(){}]*\)|\{[^(){}]*\}/g, "")];
  return Object.fromEntries(
    [...(rest.split("}")[0] ?? "").matchAll(/(\w+)\s*:/g)].map(([, name]) => [name, "valve"]),
  );
}

function complete(context: CompletionContext): CompletionResult | null {
  const typed = context.matchBefore(/[\w.]*/);
  if (!typed || (!typed.text && !context.explicit)) return null;
  const path = typed.text.replace(/^\.+/, "").split(".");
  const word = path.pop() ?? "";
  const owner = path.join(".");
  const kind = /^ctx\.(valves|userValves)$/.exec(owner)?.[1];
  const names = kind
    ? valvesIn(context.state.doc.toString(), kind)
    : owner
      ? MEMBERS[owner]
      : !/^\.\w/.test(typed.text) && word && SDK;
  if (!names) return null;
  const options = Object.entries(names).map(([label, detail]) => ({
    label,
    detail,
    type: detail.startsWith("(") ? "function" : "property",
  }));
  return { from: typed.to - word.length, options, validFor: /^\w*$/ };
}

export const completions: Extension = typescriptLanguage.data.of({ autocomplete: complete });

export async function checkTypes(doc: Text): Promise<Diagnostic[]> {
  const found = await api<Reported[]>("/api/v1/workbench/check", { content: doc.toString() }).catch(() => []);
  return found.map(({ line: number, column, message, fatal }) => {
    const line = doc.line(Math.min(number, doc.lines));
    const from = Math.min(line.from + column - 1, line.to);
    const to = from + (/^(\w+|.)/.exec(doc.sliceString(from, line.to))?.[0].length ?? 0);
    return { from, to, message, severity: fatal ? "error" : "warning" };
  });
}
