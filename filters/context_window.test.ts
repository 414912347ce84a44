import { expect, test } from "vitest";
import { contextFor } from "../tests/support/context";
import filter from "./context_window";

const roles = ["system", "user", "assistant", "user", "assistant", "tool", "assistant", "user"];

// Each message counts as 104 tokens.
test.each([
  [1000, [0, 1, 2, 3, 4, 5, 6, 7]],
  [700, [0, 3, 4, 5, 6, 7]],
  [600, [0, 7]],
  [1, [0, 7]],
])("a budget of %i keeps whole turns", (max_tokens, kept) => {
  const body = {
    model: "alpha",
    messages: roles.map((role, at) => ({ role, at, content: "x".repeat(400) })),
  };
  filter.request(body, contextFor(filter, { valves: { max_tokens } }));
  expect(body.messages.map(({ at }) => at)).toEqual(kept);
});
