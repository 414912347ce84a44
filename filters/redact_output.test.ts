import { expect, test } from "vitest";
import { contextFor, streamThrough } from "../tests/support/context";
import redact from "./redact_output";

const through = (pieces: string[], valves = {}) =>
  streamThrough(redact, contextFor(redact, { valves }), pieces);

test("words and patterns are masked however they are cut", () => {
  const text = `Project  FALCON, falconry, 代号猎鹰计划, C++ and sk-${"a".repeat(30)}`;
  const valves = { words: ["falcon", "project falcon", "猎鹰", "c++", " "], mask: "$&" };
  for (const pieces of [[text], [...text]])
    expect(through(pieces, valves).join("")).toBe("$&, falconry, 代号$&计划, $& and $&");
});

test("ordinary prose is not held back", () => {
  const pieces = ["The", " weather", " is", " fine", ".", "今天", "天气", "很好。"];
  expect(through(pieces, { words: ["falcon", "猎鹰"] })).toEqual([...pieces, ""]);
});

test.each(["(", "a*", String.raw`(a)\1`])("the pattern %s is refused", (source) => {
  expect(redact.valves.safeParse({ patterns: [source] }).success).toBe(false);
});
