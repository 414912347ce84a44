import { expect, test } from "vitest";
import { bodyOf, contextFor } from "../tests/support/context";
import router from "./model_router";

const valves = {
  rules: ["\\bsql\\b|代码 => coder", "a => b => arrows"],
  images_model: "eyes",
  long_model: "long",
  long_from_tokens: 100,
};

test.each([
  ["Fix my SQL", "coder"],
  ["写代码", "coder"],
  ["a => b", "arrows"],
  [[{ type: "image_url" }], "eyes"],
  ["x".repeat(400), "long"],
  ["Hello", "alpha"],
])("%j goes to %s", (content, model) => {
  const body = bodyOf(content);
  router.inlet(body, contextFor(router, { valves }));
  expect(body.model).toBe(model);
});

test.each(["no arrow", "( => model"])("the rule %j is refused", (rule) =>
  expect(router.valves.safeParse({ rules: [rule] }).success).toBe(false),
);
