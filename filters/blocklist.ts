import { anyOf, defineFilter, pattern, textOf, z } from "sluice";

/** Wide letters and invisible characters do not hide a word. */
const plain = (text: string): string =>
  text
    // Normalising sorts each run of accents in quadratic time, so an invisible joiner breaks long runs up.
    .replace(/[\p{M}\p{Grapheme_Extend}]{30}/gu, "$&\u034f")
    .normalize("NFKC")
    .replace(/\p{Default_Ignorable_Code_Point}/gu, "");

export default defineFilter({
  title: "Blocklist",
  description: "Refuses messages that mention listed topics or match listed patterns.",
  valves: z.object({
    topics: z.array(z.string()).default([]).describe("Words and phrases, in any case."),
    patterns: z.array(pattern()).default([]).describe("Regular expressions."),
    message: z.string().min(1).default("This topic cannot be discussed here."),
    priority: z.number().default(-50).describe("Early, so that it reads only what the user wrote."),
  }),

  inlet(body, { valves }) {
    const blocked = anyOf({ words: valves.topics.map(plain), patterns: valves.patterns });
    // An API caller writes the earlier messages too.
    const written = body.messages.filter(({ role }) => role !== "assistant" && role !== "tool");
    const texts = written.map((message) => textOf(message));
    if (texts.some((text) => blocked.test(text) || blocked.test(plain(text))))
      throw new Error(valves.message);
  },
});
