import { z } from "zod";
import type { JsonObject } from "../../core/json";
import type { Context } from "../../sdk/filter";
import type { ToolDefinition } from "../../sdk/tools";
import { HTML_SHOWN, TOOL_TEXT_LENGTH, type ToolSpec } from "../protocol";

const NO_INPUT = z.object({});

export function toSpec([name, { description, inputSchema = NO_INPUT, needsApproval = false }]: [
  string,
  ToolDefinition,
]): ToolSpec {
  return {
    name,
    description,
    needsApproval,
    parameters: z.toJSONSchema(inputSchema, { io: "input", unrepresentable: "any" }),
  };
}

export async function runTool(tool: ToolDefinition, args: JsonObject, ctx: Context): Promise<JsonObject> {
  const input = await (tool.inputSchema ?? NO_INPUT).safeParseAsync(args);
  if (!input.success)
    throw new Error(`The arguments are not valid, so the tool was not run:\n${z.prettifyError(input.error)}`);
  const output = await toOutput(await tool.execute(input.data, ctx));
  const { value } = output;
  if (typeof value !== "string" || value.length <= TOOL_TEXT_LENGTH || value.startsWith("data:image/"))
    return output;
  return { value: value.slice(0, TOOL_TEXT_LENGTH), unsent: value.length - TOOL_TEXT_LENGTH };
}

/** A result as JSON, or a page to show. */
export async function toOutput(result: unknown): Promise<JsonObject> {
  if (!(result instanceof Response)) return { value: toJson(result) };
  const text = await result.text();
  return result.headers.get("content-type")?.startsWith("text/html")
    ? { value: HTML_SHOWN, embeds: [text] }
    : { value: text };
}

/** Whatever a tool returns must reach the model in some readable form. */
function toJson(value: unknown, parents: unknown[] = []): unknown {
  if (typeof value === "bigint" || value instanceof Error || value instanceof RegExp) return String(value);
  if (typeof value !== "object" || value === null) return value;
  if (parents.includes(value)) return "[circular]";
  if (ArrayBuffer.isView(value)) return `[${value.byteLength} bytes]`;
  const inner = (item: unknown): unknown => toJson(item, [...parents, value]);
  if ("toJSON" in value && typeof value.toJSON === "function") return inner(value.toJSON());
  if (Array.isArray(value) || value instanceof Set) return [...value].map(inner);
  return Object.fromEntries(
    (value instanceof Map ? [...value] : Object.entries(value)).map(([key, item]) => [key, inner(item)]),
  );
}
