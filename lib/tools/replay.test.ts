import { expect, test } from "vitest";
import { asPlainMessages } from "./replay";

test("results as text are followed by one request to answer from them", () => {
  const tool_calls = ["a", "b"].map((id) => ({ id, function: { name: "now", arguments: "{}" } }));
  const [asked, answer, next] = asPlainMessages([
    { role: "user", content: "When?" },
    { role: "assistant", content: "", tool_calls },
    ...tool_calls.map(({ id }) => ({ role: "tool", tool_call_id: id, content: "Noon" })),
    { role: "assistant", content: "At noon." },
    { role: "user", content: "Thanks" },
  ]);
  expect(asked?.content).toMatch(/^When\?(\n\n<tool_result>[^<]+<\/tool_result>){2}\n\nTools gave [^<]+$/);
  expect([answer?.content, next?.content]).toEqual(["At noon.", "Thanks"]);
});
