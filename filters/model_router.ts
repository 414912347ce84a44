import { defineFilter, estimateTokens, lastMessage, pattern, textOf, z } from "sluice";

const RULE = /^(.+)=>\s*(\S+)\s*$/;

const rule = z.string().superRefine((line, context) => {
  const source = RULE.exec(line)?.[1]?.trim();
  const problem = source
    ? pattern().safeParse(source).error?.issues[0]?.message
    : `Write "${line}" as: pattern => model`;
  if (problem) context.addIssue(problem);
});

export default defineFilter({
  title: "Model router",
  description: "Sends a turn to another model, by its words, its images or its length.",
  valves: z.object({
    rules: z
      .array(rule)
      .default([])
      .describe("A regular expression for the last message, =>, and a model's id. The first match counts."),
    images_model: z.string().default("").describe("For conversations with images, if no rule matches."),
    long_model: z.string().default("").describe("For long conversations, if nothing above applies."),
    long_from_tokens: z.int().min(1).default(32_000),
  }),

  inlet(body, { valves }) {
    const text = textOf(lastMessage(body, "user"));
    const matched = valves.rules
      .map((line) => RULE.exec(line) ?? [])
      .find(([, source = ""]) => new RegExp(source.trim(), "iu").test(text));
    const hasImages = body.messages.some(
      ({ content }) => Array.isArray(content) && content.some(({ type }) => type === "image_url"),
    );
    const isLong = (): boolean =>
      estimateTokens(body.messages.map((message) => textOf(message)).join(" ")) >= valves.long_from_tokens;
    body.model =
      matched?.[2] ||
      (hasImages && valves.images_model) ||
      (valves.long_model && isLong() && valves.long_model) ||
      body.model;
  },
});
