import type { Language } from "@/lib/hosts/protocol";

const FILTERS: Record<Language, string> = {
  typescript: `import { defineFilter, z } from "sluice";

export default defineFilter({
  title: "House style",
  description: "Adds an instruction to every request.",
  // toggle: true, // lets users switch it on and off in each chat

  valves: z.object({
    instruction: z.string().default("Answer briefly.").describe("What the model is told."),
  }),

  // Runs before the model is called. Throw an error to refuse the message.
  async inlet(body, ctx) {
    await ctx.emit({ type: "status", data: { description: "Applying the house style", done: true } });
    body.messages.unshift({ role: "system", content: ctx.valves.instruction });
    return body;
  },

  // Runs on each chunk of the reply.
  // stream(event, ctx) { return event; },

  // Runs once on the finished reply.
  // outlet(body, ctx) { return body; },
});
`,
  python: `"""
title: House style
description: Adds an instruction to every request.
"""

from pydantic import BaseModel, Field


class Filter:
    class Valves(BaseModel):
        instruction: str = Field("Answer briefly.", description="What the model is told.")

    def __init__(self):
        self.valves = self.Valves()
        # self.toggle = True  # lets users switch it on and off in each chat

    # Runs before the model is called. Raise an exception to refuse the message.
    async def inlet(self, body: dict, __event_emitter__) -> dict:
        status = {"description": "Applying the house style", "done": True}
        await __event_emitter__({"type": "status", "data": status})
        body["messages"].insert(0, {"role": "system", "content": self.valves.instruction})
        return body

    # Runs on each chunk of the reply.
    # def stream(self, event: dict) -> dict:
    #     return event

    # Runs once on the finished reply.
    # def outlet(self, body: dict) -> dict:
    #     return body
`,
};

const TOOLKITS: Record<Language, string> = {
  typescript: `import { defineTools, z } from "sluice";

export default defineTools({
  title: "Word count",
  description: "Counts words, which models are bad at.",
  tools: {
    count_words: {
      description: "The number of words in a text.",
      inputSchema: z.object({ text: z.string().describe("The text to count.") }),
      // needsApproval: true, // the user must allow each call
      execute: ({ text }, ctx) => text.split(/\\s+/).filter(Boolean).length,
    },
  },
});
`,
  python: `"""
title: Word count
description: Counts words, which models are bad at.
"""


class Tools:
    def count_words(self, text: str) -> int:
        """
        The number of words in a text.

        :param text: The text to count.
        """
        return len(text.split())
`,
};

export const TEMPLATES = { functions: FILTERS, tools: TOOLKITS };
