// What a new function starts as. Lines are short, to fit the editor beside Try it.
import type { Language } from "@/lib/hosts/protocol";

const FILTERS: Record<Language, string> = {
  typescript: `import { defineFilter, z } from "sluice";

export default defineFilter({
  title: "House style",
  description: "Adds an instruction to every request.",
  // toggle: true, // lets users switch it on and off

  valves: z.object({
    instruction: z
      .string()
      .default("Answer briefly.")
      .describe("What the model is told."),
  }),

  // Runs before the model is called. Throw an error to refuse.
  async inlet(body, ctx) {
    const data = { description: "House style applied", done: true };
    await ctx.emit({ type: "status", data });
    const content = ctx.valves.instruction;
    body.messages.unshift({ role: "system", content });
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
        instruction: str = Field(
            "Answer briefly.", description="What the model is told."
        )

    def __init__(self):
        self.valves = self.Valves()
        # self.toggle = True  # lets users switch it on and off

    # Runs before the model is called. Raise an exception to refuse.
    async def inlet(self, body: dict, __event_emitter__) -> dict:
        data = {"description": "House style applied", "done": True}
        await __event_emitter__({"type": "status", "data": data})
        rule = {"role": "system", "content": self.valves.instruction}
        body["messages"].insert(0, rule)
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
      inputSchema: z.object({
        text: z.string().describe("The text to count."),
      }),
      // needsApproval: true, // the user must allow each call
      execute: ({ text }, ctx) => text.match(/\\S+/g)?.length ?? 0,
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

const PIPES: Record<Language, string> = {
  typescript: `import { definePipe, lastMessage, textOf } from "sluice";

export default definePipe({
  title: "Shouter",
  description: "A model that repeats the last message in capitals.",
  // pipes: [{ id: "loud", name: "Loud" }], // for several models

  // May also return text, a completion, or the Response of a fetch.
  async *pipe(body, ctx) {
    const text = textOf(lastMessage(body, "user"));
    for (const word of text.split(" ")) yield word.toUpperCase() + " ";
  },
});
`,
  python: `"""
title: Shouter
description: A model that repeats the last message in capitals.
"""

from open_webui.utils.misc import get_last_user_message


class Pipe:
    # pipes = [{"id": "loud", "name": "Loud"}]  # for several models

    # May also return text, a completion, or a StreamingResponse.
    async def pipe(self, body: dict):
        for word in get_last_user_message(body["messages"]).split(" "):
            yield word.upper() + " "
`,
};

const ACTIONS: Record<Language, string> = {
  typescript: `import { defineAction } from "sluice";

export default defineAction({
  title: "Add a note",
  description: "Writes a note under a reply.",

  // The last message is the reply whose button was pressed.
  async action(body, ctx) {
    const data = { title: "Your note" };
    const note = await ctx.ask({ type: "input", data });
    if (!note) return;
    const content = "\\n\\n> " + note;
    await ctx.emit({ type: "message", data: { content } });
  },
});
`,
  python: `"""
title: Add a note
description: Writes a note under a reply.
"""


class Action:
    # The last message is the reply whose button was pressed.
    async def action(self, body, __event_call__, __event_emitter__):
        data = {"title": "Your note"}
        note = await __event_call__({"type": "input", "data": data})
        if note:
            data = {"content": f"\\n\\n> {note}"}
            await __event_emitter__({"type": "message", "data": data})
`,
};

export const TEMPLATES = { filter: FILTERS, pipe: PIPES, action: ACTIONS, tool: TOOLKITS };

/** The types under Functions. */
export const FUNCTION_TYPES = ["filter", "pipe", "action"] as const;
