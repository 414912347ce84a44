// Open WebUI keeps reasoning and tool calls inside a message's text, as <details> elements, or beside it in `output`.
import { z } from "zod";
import { isObject, tryParse } from "@/lib/core/json";
import { listOf, maybe, text } from "@/lib/core/lenient";
import type { Part } from "../message";

const ENTITIES: Record<string, string> = {
  "&amp;": "&",
  "&quot;": '"',
  "&lt;": "<",
  "&gt;": ">",
  "&#x27;": "'",
};
const NAMES = Object.fromEntries(Object.entries(ENTITIES).map(([entity, character]) => [character, entity]));
const escaped = (plain: string): string => plain.replace(/[&"<>']/g, (character) => NAMES[character] ?? "");
const unescaped = (html: string): string =>
  html.replace(/&(amp|quot|lt|gt|#x27);/g, (one) => ENTITIES[one] ?? "");

export function toContent(parts: Part[]): string {
  return parts
    .map((part) => {
      if (part.type === "text") return part.text;
      if (part.type !== "tool") {
        const quoted = escaped(part.text).replace(/^/gm, "> ");
        return `<details type="reasoning" done="true">\n<summary>Thought</summary>\n${quoted}\n</details>\n`;
      }
      const [given, result] = [part.arguments, part.result].map((one) => escaped(JSON.stringify(one ?? "")));
      const call = `id="${escaped(part.id)}" name="${escaped(part.name)}" arguments="${given}" result="${result}"`;
      return `\n<details type="tool_calls" done="true" ${call}>\n<summary>Tool</summary>\n</details>\n`;
    })
    .join("");
}

/** Round -1: the call is shown, and is no part of what later turns send. */
function toolPart(at: number, name: string, given: string, result: string): Part {
  return { type: "tool", id: `imported_${at}`, round: -1, name, arguments: given, result, state: "done" };
}

export function fromContent(content: string): Part[] {
  const parts = content
    .split(/(?=<details type="(?:reasoning|tool_calls|code_interpreter)")/)
    .flatMap((piece, i): Part[] => {
      const [whole, kind, attributes = "", inner = ""] =
        /^<details type="(reasoning|tool_calls|code_interpreter)"([^>]*)>([\s\S]*?)<\/details>\n?/.exec(
          piece,
        ) ?? [];
      const rest: Part = { type: "text", text: piece.slice(whole?.length) };
      if (!whole) return [rest];
      const body = inner.replace(/^\s*<summary>.*?<\/summary>/, "");
      if (kind === "reasoning")
        return [{ type: "reasoning", text: unescaped(body.replace(/^(>|&gt;) ?/gm, "")).trim() }, rest];
      const read = (name: string): string => {
        const value = unescaped(new RegExp(` ${name}="([^"]*)"`).exec(attributes)?.[1] ?? "");
        const inside = tryParse(value);
        return typeof inside === "string" ? inside : value;
      };
      if (kind === "code_interpreter")
        return [toolPart(i, kind, body.trim().replace(/^```.*\n|\n```$/g, ""), read("output")), rest];
      return [toolPart(i, read("name"), read("arguments"), read("result")), rest];
    });
  return parts.filter((part) => part.type === "tool" || part.text.trim());
}

export const texts = z.union([
  z.string(),
  listOf(z.union([z.string(), z.object({ text }).transform((part) => part.text)])).transform((all) =>
    all.join(""),
  ),
]);
const outputItem = z.object({
  type: text,
  content: texts,
  summary: texts,
  name: text,
  call_id: maybe(z.string()),
  arguments: text,
  code: text,
  output: z.preprocess((given) => (isObject(given) ? JSON.stringify(given) : given), texts),
});

export function fromOutput(output: unknown): Part[] {
  const items = listOf(outputItem).parse(output);
  return items.flatMap((item, i): Part[] => {
    if (item.type === "message") return item.content ? [{ type: "text", text: item.content }] : [];
    if (item.type === "reasoning") return [{ type: "reasoning", text: item.content || item.summary }];
    if (item.type === "open_webui:code_interpreter")
      return [toolPart(i, "code_interpreter", item.code, item.output)];
    if (item.type !== "function_call") return [];
    const result = items.find((one) => one.type === "function_call_output" && one.call_id === item.call_id);
    return [toolPart(i, item.name, item.arguments, result?.output ?? "")];
  });
}
