import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { TextReplacer } from "./text-replacer";

const EMAIL = /[\w.+-]+@[\w-]+(?:\.[\w-]+)+/;
const CARD = /\b(?:\d[ -]?){13,16}\b/;

function streamed(pattern, replacement, pieces) {
  const replacer = new TextReplacer(pattern, replacement);
  return pieces.map((piece) => replacer.push(piece)).join("") + replacer.end();
}

function whole(pattern, replacement, text) {
  return text.replace(new RegExp(pattern.source, `${pattern.flags}g`), replacement);
}

/** Cuts by UTF-16 unit, so also inside a surrogate pair. */
function cut(text, sizes) {
  const pieces = [];
  for (let at = 0, i = 0; at < text.length; i++) {
    const size = sizes[i % sizes.length];
    pieces.push(text.slice(at, at + size));
    at += size;
  }
  return pieces;
}

const sizes = fc.array(fc.integer({ min: 1, max: 6 }), { minLength: 1, maxLength: 5 });
const textFrom = (tokens) =>
  fc.array(fc.constantFrom(...tokens), { maxLength: 14, size: "max" }).map((parts) => parts.join(""));

describe("gives the output of String.replace", () => {
  test.each([
    [EMAIL, ["ann", "@", "x.org", ".", "+", "中"]],
    [CARD, ["4111", "4111 1111 ", "-", "1", "x"]],
    [/(?<![\w.+-])[\p{L}\d]+@\p{L}+/u, ["é", "𠮷", "@", "a", "."]],
    [/<think>.*?<\/think>\s*/is, ["<think>", "</THINK>", "<", "a"]],
    [/^#+ (.*)$/m, ["#", "# ", "a", "\r"]],
    [/^\s+|\s+$/, ["a", "\t"]],
    [/cat|category|cats?\b/i, ["cat", "egory", "S", "ca"]],
    [/\b(\w+) \1\b/i, ["the", "The", "th", "e "]],
    [/(?<quote>["'])(.*?)\k<quote>/, ['"', "'", "a"]],
    [/(?<=password:\s*)\S+/, ["password:", "pass", "x"]],
    [/(?<=^|\n)>(?!>)/, [">", "a"]],
    [/\B(?=(\d{3})+(?!\d))/, ["1", "234", "."]],
    [/(?<=a(?=bcd))b/, ["a", "b", "abc", "d"]],
    [/(?<!(?=a+b)a)a/, ["a", "b", "aa"]],
    [/😀(\S+)\1/u, ["a", "aa", "😀a"]],
    [/x*/u, ["x"]],
    [/secret/u, ["secret", "sec"]],
    [/\p{RGI_Emoji}/v, ["👨", "\u200d", "👩‍👧", "👍", "🏽", "🇬", "🇧", "1", "\ufe0f\u20e3"]],
    [/[\q{abc|ab}x]+/v, ["a", "b", "c", "abc", "x"]],
    [/[\p{L}--[a-z]]+/v, ["a", "É", "𠮷"]],
    [/[^a]\0/, ["a", "b"]],
  ])("%s", (pattern, tokens) => {
    const property = fc.property(textFrom([...tokens, " ", "\n", "😀", "\0"]), sizes, (text, lengths) => {
      expect(streamed(pattern, "[$&|$1]", cut(text, lengths))).toBe(whole(pattern, "[$&|$1]", text));
    });
    fc.assert(property, { seed: 1, numRuns: 400 });
  });

  const { source } = fc.letrec((tie) => ({
    atom: fc.oneof(
      { maxDepth: 2, depthIdentifier: "pattern" },
      fc.constantFrom("a", "b", "a", " ", ".", "\\w", "\\s", "[^a]", "😀", "\\n"),
      fc.tuple(fc.constantFrom("(", "(?:"), tie("source")).map(([open, inner]) => `${open}${inner})`),
    ),
    term: fc.oneof(
      { maxDepth: 2, depthIdentifier: "pattern" },
      fc.constantFrom("a", "b", "^", "$", "\\b", "\\B", "\\1", "\\2"),
      fc
        .tuple(tie("atom"), fc.constantFrom("", "", "*", "+", "?", "*?", "+?", "{2}", "{1,2}"))
        .map((p) => p.join("")),
      tie("atom"),
      fc
        .tuple(fc.constantFrom("=", "!", "<=", "<!"), tie("source"))
        .map(([kind, inner]) => `(?${kind}${inner})`),
    ),
    source: fc
      .array(fc.array(tie("term"), { minLength: 1, maxLength: 3 }), { minLength: 1, maxLength: 2 })
      .map((alternatives) => alternatives.map((terms) => terms.join("")).join("|")),
  }));

  test.each(["", "i", "ms", "u", "imsu", "v"])("generated patterns with flags '%s'", (flags) => {
    const texts = fc.array(textFrom(["a", "b", "ab", "A", " ", "\n", "😀", "\0"]), {
      minLength: 4,
      maxLength: 4,
    });
    const property = fc.property(source, texts, sizes, (written, samples, lengths) => {
      // Two groups at the end make every generated backreference valid.
      // Under `u` and `v`, Node 20's own String.replace can crash on a reference to an empty group.
      const needsFullGroup = /[uv]/.test(flags) && /\\\d/.test(written);
      const pattern = new RegExp(
        needsFullGroup ? `(\\S)(?:${written.replaceAll("\\2", "\\1")})` : `(?:${written})()()`,
        flags,
      );
      for (const text of samples.map((sample) => sample.slice(0, 12))) {
        expect(streamed(pattern, "[$&|$1]", cut(text, lengths))).toBe(whole(pattern, "[$&|$1]", text));
      }
    });
    fc.assert(property, { seed: 2, numRuns: 600 });
  });

  test.each([/(a)(x)?/, /(?<n>a)/, /a/])("every kind of $ in a replacement for %s", (pattern) => {
    const template = textFrom(["$", "$", "$<", "n", ">", "&", "`", "'", "0", "1", "2"]);
    const property = fc.property(template, (replacement) => {
      expect(streamed(pattern, replacement, [..."1a2a3"])).toBe(whole(pattern, replacement, "1a2a3"));
    });
    fc.assert(property, { seed: 3, numRuns: 1000 });
  });

  test("a backslash that escapes nothing", () => {
    expect(streamed(/\c/, "-", [..."a\\cb"])).toBe("a-b");
  });

  test.each([
    [/<think>.*?<\/think>/s, `a<think>${"long ".repeat(20_000)}</think>b`],
    [/(?<=key:\s*)\w+/, `${"word ".repeat(4000)}key:${" ".repeat(5000)}abc def`],
  ])("a long text with %s", (pattern, text) => {
    expect(streamed(pattern, "#", cut(text, [7]))).toBe(whole(pattern, "#", text));
  });
});

describe("holds back only what could still match", () => {
  test.each([
    [EMAIL, ["Write ", "to me", ", please"], ["Write ", "to ", "me, "]],
    [EMAIL, ["请发", "邮件给a@b", ".cn谢谢"], ["请发", "邮件给", "#谢谢"]],
    [CARD, ["It costs", " 12", " pounds"], ["It costs", " ", "12 pounds"]],
    [CARD, ["卡号是", "4111 1111 1111 1111", "。"], ["卡号是", "", "#。"]],
    [/secret/, ["a sec", "ret", " second"], ["a ", "#", " second"]],
    [/secret/u, ["hi \ud83d", "\ude00 all"], ["hi ", "😀 all"]],
    [/<b>.*?<\/b>/s, ["a<b>b", "</b>", "c"], ["a", "#", "c"]],
    [/\p{RGI_Emoji}/v, ["Good", " 👍", "🏽 day"], ["Good", " ", "# day"]],
    [/(?<=a(?=bc))b/, ["one two", " ab", "c d"], ["one two", " a", "#c d"]],
  ])("%s on %j", (pattern, pieces, outputs) => {
    const replacer = new TextReplacer(pattern, "#");
    expect(pieces.map((piece) => replacer.push(piece))).toEqual(outputs);
  });

  test("also far into a reply, with a lookbehind of one character", () => {
    const replacer = new TextReplacer(/(?<![\p{L}+])\d{4}/u, "#");
    const pieces = Array(20_000).fill("word ");
    expect(pieces.filter((piece) => replacer.push(piece) !== piece)).toEqual([]);
  });
});
