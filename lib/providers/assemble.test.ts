import { expect, test } from "vitest";
import { assemble } from "./assemble";

test.each([
  ["text", [{ content: "a" }, { content: "b" }, {}], { content: "ab" }],
  [
    "reasoning alone",
    [{ reasoning_content: "h" }, { reasoning_content: "m" }],
    { content: "", reasoning_content: "hm" },
  ],
  ["a refusal", [{ refusal: null }, { refusal: "n" }, { refusal: "o" }], { content: null, refusal: "no" }],
  [
    "lists",
    [{ annotations: [1] }, { annotations: null }, { annotations: [2] }],
    { content: "", annotations: [1, 2] },
  ],
  [
    "a legacy function call",
    [{ function_call: { name: "f", arguments: "{" } }, { function_call: { arguments: "}" } }],
    { content: "", function_call: { name: "f", arguments: "{}" } },
  ],
])("joins %s", (_, deltas, message) => {
  const { choices } = assemble(deltas.map((delta) => ({ choices: [{ delta }] })));
  expect(choices).toEqual([{ index: 0, message: { role: "assistant", ...message }, finish_reason: "stop" }]);
});

test("keeps choices apart and in order, each with all its logprobs", () => {
  const piece = (index, token) => ({
    choices: [{ index, delta: { content: token }, logprobs: { content: [{ token }] } }],
  });
  const closing = {
    choices: [{ index: 1, delta: {}, logprobs: null, finish_reason: "length" }],
    usage: { total_tokens: 3 },
  };
  expect(assemble([piece(1, "a"), piece(0, "b"), piece(1, "c"), closing])).toMatchObject({
    object: "chat.completion",
    usage: { total_tokens: 3 },
    choices: [
      { message: { content: "b" }, finish_reason: "stop" },
      {
        message: { content: "ac" },
        finish_reason: "length",
        logprobs: { content: [{ token: "a" }, { token: "c" }] },
      },
    ],
  });
});
