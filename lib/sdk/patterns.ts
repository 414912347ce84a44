import { z } from "zod";
import { escapeRegExp } from "../core/regexp";

const SPACED_LETTER = String.raw`[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\p{N}]`;
const [BEGINS_WORD, ENDS_WORD] = [new RegExp(`^${SPACED_LETTER}`, "u"), new RegExp(`${SPACED_LETTER}$`, "u")];

/** A text valve that must be a regular expression, as `anyOf` reads it. */
export function pattern(): z.ZodString {
  return z.string().superRefine((source, context) => {
    try {
      if (new RegExp(source, "iu").test("")) context.addIssue(`"${source}" would match every text.`);
      // Joined with others, its groups get other numbers.
      if (/(?<!\\)(\\\\)*\\[1-9]/.test(source))
        context.addIssue(String.raw`Refer to a group by name, as in \k<name>.`);
    } catch (error) {
      context.addIssue((error as Error).message);
    }
  });
}

/**
 * Matches any of these words, phrases and patterns, in any case. A word matches only whole, in scripts that
 * have spaces, and the longest one wins. With none given, nothing matches.
 */
export function anyOf({ words = [], patterns = [] }: { words?: string[]; patterns?: string[] }): RegExp {
  const whole = words
    .map((word) => word.trim())
    .filter(Boolean)
    .sort((a, b) => b.length - a.length)
    .map((word) => {
      const before = BEGINS_WORD.test(word) ? `(?<!${SPACED_LETTER})` : "";
      const after = ENDS_WORD.test(word) ? `(?!${SPACED_LETTER})` : "";
      return before + escapeRegExp(word).replace(/\s+/g, String.raw`\s+`) + after;
    });
  // Two patterns may use the same name for a group.
  const apart = patterns.map((source, i) =>
    source.replace(/(?<=\(\?<|\\k<)\w+(?=>)/g, (name) =>
      patterns.slice(0, i).some((earlier) => earlier.includes(`(?<${name}>`)) ? `${name}_${i}` : name,
    ),
  );
  return new RegExp([...apart.map((source) => `(?:${source})`), ...whole].join("|") || "[]", "iu");
}
