import { defineFilter, z } from "sluice";

export default defineFilter({
  title: "Disclaimer",
  description: "Adds a notice to the end of each reply.",
  valves: z.object({
    notice: z.string().min(1).default("*Written by an AI model. Check anything that matters.*"),
  }),

  // A model that saw the notice under its earlier replies would start to write it too.
  inlet(body, { valves }) {
    const ending = `\n\n${valves.notice}`;
    for (const message of body.messages) {
      if (
        message.role === "assistant" &&
        typeof message.content === "string" &&
        message.content.endsWith(ending)
      )
        message.content = message.content.slice(0, -ending.length);
    }
  },

  outlet(body, { valves }) {
    const reply = body.messages.at(-1);
    if (reply?.content) reply.content += `\n\n${valves.notice}`;
  },
});
