import { isObject, type JsonObject } from "@/lib/core/json";
import type { Completion, StreamEvent, ToolCall } from "@/lib/sdk/types";

const JOINED = new Set(["content", "reasoning_content", "refusal", "arguments"]);

/** Joins a reply's events into the completion that a call without `stream` returns. */
export function assemble(events: StreamEvent[]): Completion {
  const completion: JsonObject = {};
  const choices = new Map<number, Completion["choices"][number]>();
  for (const { choices: pieces, ...rest } of events) {
    merge(completion, rest);
    for (const { index = 0, delta, logprobs, ...more } of pieces) {
      const choice = choices.get(index) ?? {
        index,
        message: { role: "assistant", content: null },
        finish_reason: "stop",
      };
      choices.set(index, choice);
      merge(choice, more);
      const { tool_calls, ...fields } = delta;
      if (logprobs !== undefined) join(choice, { logprobs });
      join(choice.message, fields);
      for (const piece of tool_calls ?? []) {
        choice.message.tool_calls ??= [];
        addToolCall(choice.message.tool_calls, piece);
      }
    }
  }
  for (const { message } of choices.values()) {
    if (message.tool_calls) message.tool_calls = message.tool_calls.filter(Boolean);
    else if (!message.refusal) message.content ??= "";
  }
  return {
    ...completion,
    object: "chat.completion",
    choices: [...choices.values()].sort((a, b) => a.index - b.index),
  };
}

/** Text and lists grow, at any depth. Of other values the last one stands. */
function join(target: JsonObject, fields: JsonObject): JsonObject {
  for (const [key, value] of Object.entries(fields)) {
    const held = Object.hasOwn(target, key) ? target[key] : undefined;
    if (JOINED.has(key) && typeof held === "string") target[key] = held + (value ?? "");
    else if (Array.isArray(held) && Array.isArray(value)) target[key] = held.concat(value);
    else if (isObject(held) && isObject(value)) target[key] = join({ ...held }, value);
    else target[key] = value ?? held ?? value;
  }
  return target;
}

function merge(target: JsonObject, fields: JsonObject): void {
  for (const [key, value] of Object.entries(fields)) target[key] = value ?? target[key] ?? value;
}

function addToolCall(calls: ToolCall[], { index = calls.length, function: piece, ...rest }: ToolCall): void {
  const { name = "", arguments: text = "" } = calls[index]?.function ?? {};
  calls[index] = {
    ...calls[index],
    ...rest,
    function: { name: name + (piece?.name ?? ""), arguments: text + (piece?.arguments ?? "") },
  };
}
