import type { JsonObject } from "@/lib/core/json";
import type { Completion, StreamEvent, ToolCall } from "@/lib/sdk/types";

const JOINED = new Set(["content", "reasoning_content", "refusal"]);

/** Joins a reply's events into the completion that a call without `stream` returns. */
export function assemble(events: StreamEvent[]): Completion {
  const completion: JsonObject = {};
  const choices = new Map<number, Completion["choices"][number]>();
  for (const { choices: pieces, ...rest } of events) {
    merge(completion, rest);
    for (const { index = 0, delta, ...more } of pieces) {
      const choice = choices.get(index) ?? {
        index,
        message: { role: "assistant", content: null },
        finish_reason: "stop",
      };
      choices.set(index, choice);
      merge(choice, more);
      const { tool_calls, ...fields } = delta;
      const message: JsonObject = choice.message;
      for (const [key, value] of Object.entries(fields)) {
        const held = message[key];
        if (JOINED.has(key) && typeof held === "string") message[key] = held + (value ?? "");
        else
          message[key] =
            Array.isArray(held) && Array.isArray(value) ? [...held, ...value] : (value ?? held ?? value);
      }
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
  return { ...completion, object: "chat.completion", choices: [...choices.values()] };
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
