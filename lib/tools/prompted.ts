// Function calling for a model that has none: it is asked, in words, which tools to call.
import { isObject, tryParse } from "@/lib/core/json";
import { callId } from "@/lib/providers/tool-calls";
import { textOf } from "@/lib/sdk/messages";
import type { Message, ToolCall } from "@/lib/sdk/types";
import type { Tool } from "./types";

const CONTEXT_MESSAGES = 5;

export function planningMessages(messages: Message[], tools: Map<string, Tool>): Message[] {
  const specs = [...tools].map(([name, { description, parameters }]) =>
    JSON.stringify({ name, description, parameters }),
  );
  const recent = messages
    .filter(({ role }) => role === "user" || role === "assistant")
    .slice(-CONTEXT_MESSAGES);
  const instruction = [
    "Decide which of these tools, if any, are needed to answer the user's last message.",
    ...specs,
    'Answer with JSON alone, in this form: {"tool_calls": [{"name": "tool_name", "parameters": {"key": "value"}}]}',
    'If no tool is needed, or a required parameter is not known, answer {"tool_calls": []}',
  ];
  return [
    { role: "system", content: instruction.join("\n") },
    { role: "user", content: recent.map((message) => `${message.role}: ${textOf(message)}`).join("\n\n") },
  ];
}

/** Small models wrap their JSON in thoughts, prose or a fence. An answer with none calls nothing. */
export function callsIn(answer: string): ToolCall[] {
  const text = answer.split("</think>").at(-1) ?? "";
  const between = (open: string, close: string): unknown =>
    tryParse(text.slice(text.indexOf(open), text.lastIndexOf(close) + 1));
  const json = between("{", "}") ?? between("[", "]");
  return [isObject(json) && "tool_calls" in json ? json.tool_calls : json]
    .flat()
    .filter(isObject)
    .map((call) => (isObject(call.function) ? call.function : call))
    .filter(({ name }) => name && typeof name === "string")
    .map(({ name, parameters, arguments: given }, index) => {
      const args = parameters ?? given ?? {};
      return {
        index,
        id: callId(),
        type: "function",
        function: { name: String(name), arguments: typeof args === "string" ? args : JSON.stringify(args) },
      };
    });
}
