import { isObject } from "../core/json";
import type { Message, StreamEvent } from "./types";

/** A message's text, whether its content is a string or a list of parts. */
export function textOf(message: Pick<Message, "content"> | undefined): string {
  const content = message?.content;
  if (!Array.isArray(content)) return content ?? "";
  return content.flatMap((part) => (typeof part.text === "string" ? part.text : [])).join("\n");
}

/** The last message with this role. */
export function lastMessage<M extends { role: string }>(
  body: { messages: M[] },
  role: string,
): M | undefined {
  return body.messages.findLast((message) => message.role === role);
}

/** Rewrites, in place, all text in messages: content, text parts, reasoning and tool arguments. */
export function mapText(
  messages: Message | Message[] | undefined,
  map: (text: string, message: Message) => string,
): void {
  for (const message of [messages ?? []].flat()) {
    const change = (text: string): string => map(text, message);
    // In a result that is JSON, the `n` of an escaped line end would hide the start of the next word.
    if (
      message.role === "tool" &&
      typeof message.content === "string" &&
      /^\s*[[{]/.test(message.content) &&
      message.content.includes("\\")
    ) {
      message.content = mapArguments(message.content, change);
    }
    mapKeys(message, ["content", "reasoning_content", "reasoning", "refusal"], change);
    for (const part of Array.isArray(message.content) ? message.content : []) {
      mapKeys(part, ["text", "refusal"], change);
    }
    mapCall(message.function_call, change);
    for (const call of message.tool_calls ?? []) {
      mapCall(call.function, change);
      mapKeys(call.custom, ["input"], change);
    }
  }
}

function mapKeys(holder: unknown, keys: string[], change: (text: string) => string): void {
  if (!isObject(holder)) return;
  for (const key of keys) {
    const value = holder[key];
    if (typeof value === "string") holder[key] = change(value);
  }
}

function mapCall(call: unknown, change: (text: string) => string): void {
  if (!isObject(call)) return;
  const given = call.arguments;
  if (typeof given === "string") call.arguments = mapArguments(given, change);
  // Clients written for Ollama send an object.
  else if (isObject(given)) call.arguments = JSON.parse(mapArguments(JSON.stringify(given), change));
}

/** Arguments are JSON inside a string. Their values are mapped, so that they stay valid JSON. */
function mapArguments(json: string, change: (text: string) => string): string {
  try {
    JSON.parse(json);
  } catch {
    return change(json);
  }
  // One pattern for a whole string would overflow the stack on a long one.
  const [starts, marks, colon] = [/"|-?\d[\d.eE+-]*/g, /\\.|"/g, /\s*:/y];
  let [mapped, done] = ["", 0];
  for (let start = starts.exec(json); start; start = starts.exec(json)) {
    const quoted = start[0] === '"';
    marks.lastIndex = starts.lastIndex;
    while (quoted && marks.exec(json)?.[0] !== '"');
    starts.lastIndex = colon.lastIndex = marks.lastIndex;
    if (colon.test(json)) continue;
    const text: string = quoted ? JSON.parse(json.slice(start.index, starts.lastIndex)) : start[0];
    const changed = change(text);
    if (changed === text) continue;
    mapped += json.slice(done, start.index) + JSON.stringify(changed);
    done = starts.lastIndex;
  }
  return mapped + json.slice(done);
}

/** A chunk that adds `content` to the reply, for `stream` and `flush` to return. */
export function textEvent(content: string): StreamEvent {
  return { choices: [{ index: 0, delta: { content } }] };
}

/** A rough count: four characters to a token, and one for each Chinese, Japanese or Korean character. */
export function estimateTokens(text: string): number {
  const narrow = text.replace(/[\u2e80-\ud7ff]+/g, "").length;
  return Math.ceil(narrow / 4) + text.length - narrow;
}
