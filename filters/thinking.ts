import { defineFilter, z } from "sluice";

const ICON = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24" fill="none" stroke="black" stroke-width="2" stroke-linecap="round"><path d="M9 17v-2.5a6.5 6.5 0 1 1 6 0V17zM10 21h4"/></svg>`;

export default defineFilter({
  title: "Thinking",
  description: "Has the model reason before it answers.",
  toggle: true,
  icon: `data:image/svg+xml,${encodeURIComponent(ICON)}`,
  valves: z.object({
    method: z
      .enum(["reasoning_effort", "enable_thinking", "prompt"])
      .default("reasoning_effort")
      .describe(
        "OpenAI's parameter; the chat template's switch, for vLLM and llama.cpp; or an instruction, for any model.",
      ),
  }),
  userValves: z.object({ effort: z.enum(["low", "medium", "high"]).default("medium") }),

  inlet(body, { valves: { method }, userValves: { effort } }) {
    if (method === "reasoning_effort") body.reasoning_effort = effort;
    else if (method === "enable_thinking")
      body.chat_template_kwargs = { ...(body.chat_template_kwargs as object), enable_thinking: true };
    else
      body.messages.push({
        role: "system",
        content: `Begin by reasoning between <think> and </think>, with ${effort} effort. Then answer.`,
      });
  },
});
