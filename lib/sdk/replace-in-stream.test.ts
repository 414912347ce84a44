import { expect, test } from "vitest";
import { replaceInStream } from "./replace-in-stream";

const send = (hooks, ctx, delta) => hooks.stream({ choices: [{ index: 0, delta }] }, ctx).choices[0].delta;

test("keeps the reply and its reasoning apart, and flushes what each held", () => {
  const hooks = replaceInStream(/secret/, "#");
  const ctx = { state: {} };
  expect(send(hooks, ctx, { reasoning_content: "a secret sec" })).toEqual({ reasoning_content: "a # " });
  expect(send(hooks, ctx, { content: "ret, se" })).toEqual({ content: "ret, " });
  expect(hooks.flush(ctx)).toEqual([
    { choices: [{ index: 0, delta: { content: "se", reasoning_content: "sec" } }] },
  ]);
  expect(hooks.flush(ctx)).toEqual([]);
});

test("turns that overlap have their own pattern, replacement and held text", () => {
  const hooks = replaceInStream(
    (ctx) => ctx.word,
    (match, ctx) => ctx.mark.repeat(match[0].length),
  );
  const first = { state: {}, word: "cat", mark: "*" };
  const second = { state: {}, word: "cart", mark: "-" };
  send(hooks, first, { content: "ca" });
  send(hooks, second, { content: "car" });
  expect(send(hooks, first, { content: "t cart" }).content).toBe("*** cart");
  expect(send(hooks, second, { content: "t cat" }).content).toBe("---- cat");
});

test("each round is a text of its own", () => {
  const hooks = replaceInStream(/^a/, "#");
  const ctx = { state: {} };
  expect(send(hooks, ctx, { content: "aa" }).content).toBe("#a");
  hooks.flush(ctx);
  expect(send(hooks, ctx, { content: "aa" }).content).toBe("#a");
});

test.each([
  ["a.b (c)/[d]", "a.b (c)/[d] axb c/d", "# axb c/d"],
  ["", "left alone", "left alone"],
])("the string %j is taken literally", (pattern, content, expected) => {
  expect(send(replaceInStream(pattern, "#"), { state: {} }, { content }).content).toBe(expected);
});
