// Tool rounds as messages for a model.
import { isObject, omit, tryParse } from "@/lib/core/json";
import type { Connection } from "@/lib/providers/connections";
import { callId } from "@/lib/providers/tool-calls";
import { textOf } from "@/lib/sdk/messages";
import type { Message } from "@/lib/sdk/types";
import type { ToolRound } from "./types";

const INTERRUPTED =
  "Error: The call was interrupted before it had a result. It may or may not have taken effect.";
const REFUSED = "Error: A filter refused this result.";
/** Where a message ends with a result, a small model copies the result out and does not answer. */
const USE_RESULTS = "\n\nTools gave the results above. Use them to answer my message in your own words.";

/** The model's message, and one result for each of its calls. */
export function messagesOf({ calls, refused }: ToolRound, text: string): Message[] {
  return [
    {
      role: "assistant",
      content: text,
      tool_calls: calls.map(({ id, name, arguments: given }) => ({
        id,
        type: "function",
        // Servers refuse a history whose arguments are not JSON. The result quotes what they were.
        function: { name: name || "unnamed", arguments: isObject(tryParse(given)) ? given : "{}" },
      })),
    },
    ...calls.map(({ id, result = INTERRUPTED }) => ({
      role: "tool",
      tool_call_id: id,
      content: refused ? REFUSED : result,
    })),
  ];
}

/** Gives recorded rounds what this connection needs back, and nothing that only another understands. */
export function forConnection(
  messages: Message[],
  rounds: ToolRound[],
  connection: Connection | undefined,
): Message[] {
  if (!rounds.length) return messages;
  const byId = new Map(
    rounds.flatMap((round) => round.calls.map((call) => [call.id, { round, call }] as const)),
  );
  const idFor = (id: string): string =>
    byId.has(id) && byId.get(id)?.round.connection !== connection?.id ? callId(id) : id;

  return messages.map((message) => {
    if (typeof message.tool_call_id === "string")
      return { ...message, tool_call_id: idFor(message.tool_call_id) };
    const round = byId.get(message.tool_calls?.[0]?.id ?? "")?.round;
    if (!round) return message;
    const own = round.connection === connection?.id;
    const field = (own && round.reasoningField) || "reasoning_content";
    return {
      ...message,
      ...(connection?.replay_reasoning && { [field]: round.reasoning }),
      ...(own && round.reasoningDetails.length > 0 && { reasoning_details: round.reasoningDetails }),
      tool_calls: message.tool_calls?.map((call) => {
        const extra = own ? byId.get(call.id ?? "")?.call.extra : undefined;
        return { ...call, id: idFor(call.id ?? ""), ...(extra !== undefined && { extra_content: extra }) };
      }),
    };
  });
}

/** For a model without function calling: each result goes into the user's message that led to it. */
export function asPlainMessages(messages: Message[]): Message[] {
  const plain: Message[] = [];
  const calls = new Map(
    messages.flatMap(({ tool_calls }) => tool_calls ?? []).map((call) => [call.id, call.function]),
  );
  const withResults = new Set<number>();
  for (const message of messages) {
    if (message.role !== "tool") {
      if (!message.tool_calls) plain.push(message);
      else if (textOf(message)) plain.push(omit(message, ["tool_calls"]) as Message);
      continue;
    }
    const { name = "", arguments: given = "" } = calls.get(String(message.tool_call_id)) ?? {};
    const inner = `Tool: ${name}\nArguments: ${given}\nResult: ${textOf(message)}`.replaceAll(
      "</tool_result",
      "<\\/tool_result",
    );
    const last = plain.findLastIndex(({ role }) => role === "user");
    const at = last === -1 ? plain.length : last;
    plain[at] = withText(plain[at], `\n\n<tool_result>\n${inner}\n</tool_result>`);
    withResults.add(at);
  }
  return plain.map((message, at) => (withResults.has(at) ? withText(message, USE_RESULTS) : message));
}

function withText(message: Message | undefined, text: string): Message {
  const content = message?.content ?? "";
  return {
    ...message,
    role: "user",
    content: Array.isArray(content) ? [...content, { type: "text", text }] : content + text,
  };
}
