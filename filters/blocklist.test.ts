import { expect, test } from "vitest";
import { bodyOf, contextFor } from "../tests/support/context";
import blocklist from "./blocklist";

const valves = { topics: ["salary", "裁员"], patterns: [String.raw`case #\d+`], message: "Ask HR." };
const send =
  (...texts) =>
  () =>
    blocklist.inlet(bodyOf(...texts), contextFor(blocklist, { valves }));

test.each([
  ["My SALARY?"],
  ["ｓａｌａｒｙ"],
  ["sal\u200bary"],
  ["公司会裁员吗"],
  [[{ type: "text", text: "Case #12" }]],
  ["salary", "No.", "Go on"],
])("%j is refused", (...texts) => expect(send(...texts)).toThrow("Ask HR."));

test("part of a word, and what the model said, pass", () =>
  expect(send("a salaryman", "Your salary", "Thanks")).not.toThrow());

test.each(["甲，乙", "xx", "yy"])("patterns may have wide signs and share names: %s is refused", (text) => {
  const patterns = ["甲，乙", String.raw`(?<a>x)\k<a>`, String.raw`(?<a>y)\k<a>`];
  expect(() => blocklist.inlet(bodyOf(text), contextFor(blocklist, { valves: { patterns } }))).toThrow(
    "cannot be discussed",
  );
});

test("a word is found after a million accents on one letter", () =>
  expect(send(`a${"\u0301\u0316".repeat(5e5)} ｓａｌａｒｙ`)).toThrow("Ask HR."));
