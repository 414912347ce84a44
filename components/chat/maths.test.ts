import { expect, test } from "vitest";
import { withDollarMaths } from "./maths";

test.each([
  ["Let $x^2$ be", "Let $$x^2$$ be"],
  ["设$x=1$，则", "设$$x=1$$，则"],
  [String.raw`so \( a_1 \) and \(b\)`, "so $$a_1$$ and $$b$$"],
  ["\\[\nE = mc^2\n\\]", "$$\nE = mc^2\n$$"],
  ["1. Step\n   \\[ a = b \\]\n", "1. Step\n   $$\n   a = b\n   $$\n"],
  ["$$a+b$$", "$$\na+b\n$$"],
  ["> $$\n> a\n> $$", "> $$\n> a\n> $$"],
])("%j is maths", (given, expected) => expect(withDollarMaths(given)).toBe(expected));

test.each([
  "It costs $5 and then $10.",
  "From $5-$10, or US$7/US$9",
  "Set $HOME/$USER and $PATH:$HOME",
  "Use `$x$` or `\\(y\\)`",
  "```sh\necho $a$ \\(b\\)\n```",
  "```sh\nstill open $a$",
  String.raw`A note \[1\] and \$x\$`,
])("%j is left alone", (text) => expect(withDollarMaths(text)).toBe(text));
