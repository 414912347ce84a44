import { hash, randomUUID } from "node:crypto";
import { isObject, type JsonObject, tryParse } from "@/lib/core/json";
import type { ToolCall } from "@/lib/sdk/types";

/** Nine letters or digits, the one form that every server accepts back. The same `seed` gives the same id. */
export function callId(seed: string = randomUUID()): string {
  return /^[a-z\d]{9}$/i.test(seed) ? seed : hash("sha256", seed).slice(0, 9);
}

interface OpenCall {
  id: string | undefined;
  /** As the server sent it, so it may be missing or shared with another call. */
  index: number | undefined;
  name: string;
  text: string;
  rest: JsonObject;
}

/** Puts the pieces of tool calls together, however a server numbers and cuts them. */
export class ToolCallCollector {
  private readonly calls: OpenCall[] = [];

  add({ id, index, function: given, ...rest }: ToolCall): void {
    const name = typeof given?.name === "string" ? given.name : "";
    let call = this.find(id, index, name);
    if (!call) {
      call = { id: id || undefined, index, name: "", text: "", rest: {} };
      this.calls.push(call);
    }
    if (name !== call.name) call.name += name;
    call.text += isObject(given?.arguments) ? JSON.stringify(given.arguments) : (given?.arguments ?? "");
    for (const [key, value] of Object.entries(rest)) if (value != null) call.rest[key] = value;
  }

  /** Whole calls, each with an index and an id of its own. Blank arguments become `{}`. */
  finish(): ToolCall[] {
    const calls = this.calls.flatMap(({ id, name, text, rest }) =>
      objectsIn(text).map((one, i) => ({
        ...(i === 0 && rest),
        id: i === 0 && id ? String(id) : callId(),
        type: String(rest.type || "function"),
        function: { name, arguments: one },
      })),
    );
    return calls.map((call, index) => ({ index, ...call }));
  }

  private find(id: string | undefined, index: number | undefined, name: string): OpenCall | undefined {
    const numbered = typeof index === "number";
    const call = this.calls.findLast(
      (one) => (!id || one.id === id) && (!numbered || one.index === index || (id && !name)),
    );
    if (!call || !name) return call;
    // A name after whole arguments begins another call, unless it is the same one sent again under its key.
    const again = name === call.name && (numbered || id);
    return !again && call.text.trimEnd().endsWith("}") && tryParse(call.text) ? undefined : call;
  }
}

/** Objects that follow each other are separate calls, or where they are equal one call that was sent again. */
function objectsIn(text: string): string[] {
  if (!text.trim()) return ["{}"];
  if (tryParse(text) !== undefined) return [text];
  const found: string[] = [];
  let [depth, start, inString] = [0, 0, false];
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (inString && character === "\\") at++;
    else if (character === '"') inString = !inString;
    else if (!inString && character === "{") depth++;
    else if (!inString && character === "}" && --depth === 0) {
      found.push(text.slice(start, at + 1).trim());
      start = at + 1;
    }
  }
  if (text.slice(start).trim() || !found.every((one) => isObject(tryParse(one)))) return [text];
  const distinct = [...new Map(found.map((one) => [JSON.stringify(JSON.parse(one)), one])).values()];
  // Some servers open with `{}` before the real arguments.
  return distinct.length > 1 ? distinct.filter((one) => Object.keys(JSON.parse(one)).length) : distinct;
}
