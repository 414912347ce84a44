import { defineFilter, estimateTokens, type Message, textOf, z } from "sluice";

const PER_MESSAGE = 4;
const PER_IMAGE = 1000;

const isSystem = ({ role }: Message): boolean => role === "system" || role === "developer";

function sizeOf(message: Message): number {
  const images = Array.isArray(message.content)
    ? message.content.filter((part) => part.text === undefined).length
    : 0;
  const calls = message.tool_calls ? JSON.stringify(message.tool_calls) : "";
  return PER_MESSAGE + images * PER_IMAGE + estimateTokens(textOf(message) + calls);
}

export default defineFilter({
  title: "Context window",
  description: "Leaves the oldest turns out of a conversation that is over a budget of tokens.",
  valves: z.object({
    max_tokens: z
      .int()
      .min(1)
      .default(32_000)
      .describe("An estimate. The system prompt and the latest turn always stay."),
  }),

  request(body, ctx) {
    if (ctx.task) return;
    const { messages } = body;
    let size = messages.filter(isSystem).reduce((sum, message) => sum + sizeOf(message), 0);
    // Cutting only before a user's message keeps each tool call with its result.
    let start = messages.findLastIndex(({ role }) => role === "user");
    for (const [i, message] of [...messages.entries()].reverse()) {
      if (!isSystem(message)) size += sizeOf(message);
      if (size > ctx.valves.max_tokens) {
        body.messages = messages.filter((one, at) => at >= start || isSystem(one));
        return;
      }
      if (message.role === "user") start = i;
    }
  },
});
