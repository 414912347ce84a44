import { anyOf, type Context, defineFilter, pattern, replaceInStream, z } from "sluice";

const valves = z.object({
  words: z.array(z.string()).default([]).describe("Words and phrases, in any case."),
  patterns: z
    .array(pattern())
    .default([String.raw`\bsk-[\w-]{20,}`, String.raw`\bAKIA[A-Z\d]{16}\b`])
    .describe("Regular expressions. These two find OpenAI's and AWS's keys."),
  mask: z.string().default("[redacted]"),
  priority: z.number().default(200).describe("Late, so that it also covers what other filters add."),
});

export default defineFilter({
  title: "Redact replies",
  description: "Masks words and patterns in replies and reasoning as they stream.",
  valves,
  ...replaceInStream<Context<z.output<typeof valves>>>(
    (ctx) => anyOf(ctx.valves),
    (_, ctx) => ctx.valves.mask,
  ),
});
