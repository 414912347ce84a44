import { expect, test } from "vitest";
import { assemble } from "./assemble";
import { Normaliser } from "./normalise";

function normalise(chunks, guarded = false) {
  const normaliser = new Normaliser(guarded);
  const events = structuredClone(chunks).flatMap((chunk) => normaliser.event(chunk) ?? []);
  return [...events, ...normaliser.closing()];
}

const chunkOf = (delta) => ({ choices: [{ delta }] });
const summary = [{ type: "reasoning.summary", summary: "hm" }];

test.each([
  [{ content: null, reasoning: "hm", tool_calls: null }, { reasoning_content: "hm" }],
  [
    { content: "a", reasoning: null, tool_calls: [], novel: 1 },
    { content: "a", novel: 1 },
  ],
  [{ reasoning_details: summary }, { reasoning_details: summary, reasoning_content: "hm" }],
  [
    {
      content: [
        { type: "thinking", thinking: [{ text: "hm" }] },
        { type: "text", text: "a" },
      ],
    },
    { content: "a", reasoning_content: "hm" },
  ],
])("the delta %j becomes %j", (given, delta) => {
  expect(normalise([chunkOf(given)])[0].choices).toEqual([{ index: 0, delta }]);
});

test.each([
  [{ delta: { refusal: "secret" } }],
  [{ delta: { reasoning: "secret", reasoning_details: [{ text: "secret" }] } }],
  [{ delta: { reasoning_content: "secret", thinking_blocks: [{ thinking: "secret" }] } }],
  [
    {
      delta: { reasoning: "secret", provider_specific_fields: { thinking_blocks: [{ thinking: "secret" }] } },
    },
  ],
  [{ delta: { content: "secret" }, message: { content: "secret" }, text: "secret" }],
  [{ delta: { content: "secret" }, logprobs: { content: [{ token: "secret" }] }, token_ids: [21078] }],
])("a guarded reply has its text only where filters look: %j", (choice) => {
  const events = normalise([{ choices: [choice] }], true);
  const { delta } = events[0].choices[0];
  expect(delta.content ?? delta.reasoning_content).toBe("secret");
  expect(JSON.stringify(events).match(/secret|21078/g)).toHaveLength(1);
});

test("blank envelope fields do not replace real ones, and unknown fields stay", () => {
  const envelope = { id: "a", model: "m", created: 5 };
  const blank = { id: "", model: "", object: "", created: 0, choices: [], prompt_filter_results: [] };
  const events = normalise([blank, { ...envelope, ...chunkOf({ content: "x" }) }, blank]);
  expect(assemble(events)).toMatchObject({ ...envelope, prompt_filter_results: [] });
});

test("the closing event lists choices by index", () => {
  const finish = (index, finish_reason) => ({ choices: [{ index, delta: { content: "x" }, finish_reason }] });
  const { choices } = normalise([finish(1, "length"), finish(0, "stop")]).at(-1);
  expect(choices.map((choice) => choice.finish_reason)).toEqual(["stop", "length"]);
});

const piece = (keys, name, text) => ({ ...keys, function: { name, arguments: text } });

test.each([
  ["no index", [piece({ id: "a" }, "f", '{"x":'), piece({}, undefined, "1}")], ['a f {"x":1}']],
  [
    "one index for all",
    [piece({ index: 0, id: "a" }, "f", "{}"), piece({ index: 0, id: "b" }, "g", "{}")],
    ["a f {}", "b g {}"],
  ],
  ["a repeated name", [piece({ index: 3, id: "a" }, "f", "{"), piece({ index: 3 }, "f", "}")], ["a f {}"]],
  ["no id", [piece({ index: 0 }, "f", "{}")], [expect.stringMatching(/^[a-z\d]{9} f \{\}$/i)]],
])("tool calls with %s", (_, pieces, expected) => {
  const chunks = [
    ...pieces.map((call) => chunkOf({ tool_calls: [call] })),
    { choices: [{ finish_reason: "stop" }] },
  ];
  const [{ message, finish_reason }] = assemble(normalise(chunks)).choices;
  expect(
    message.tool_calls.map((call) => `${call.id} ${call.function.name} ${call.function.arguments}`),
  ).toEqual(expected);
  expect(finish_reason).toBe("tool_calls");
});
