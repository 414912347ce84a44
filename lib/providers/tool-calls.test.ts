import fc from "fast-check";
import { expect, test } from "vitest";
import { SluiceError } from "@/lib/core/errors";
import { assemble } from "./assemble";
import { Normaliser } from "./normalise";
import { ReplyParser } from "./reply-parser";

const piece = (
  index: number | undefined,
  id: string | undefined,
  name: string | undefined,
  text?: unknown,
) => ({ index, id, function: { name, arguments: text } });
const _ = undefined;

const QUIRKS = [
  ["no index", [piece(_, "a", "add", '{"x":'), piece(_, _, _, '"汉😊"}')], ['a add {"x":"汉😊"}']],
  [
    "neither index nor id",
    [piece(_, _, "f", '{"x":1}'), piece(_, _, "f", '{"x":'), piece(_, _, "f", "2}")],
    ['? f {"x":1}', '? f {"x":2}'],
  ],
  ["index 0 for every call", [piece(0, "a", "f", "{}"), piece(0, "b", "f", "{}")], ["a f {}", "b f {}"]],
  ["one id for every call", [piece(0, "a", "f", "{}"), piece(1, "a", "g", "{}")], ["a f {}", "a g {}"]],
  [
    "interleaved calls",
    [piece(0, "a", "f", '{"x"'), piece(1, "b", "g", "{"), piece(0, "", "", ":1}"), piece(1, _, _, "}")],
    ['a f {"x":1}', "b g {}"],
  ],
  ["a repeated name", [piece(0, "a", "add", '{"x"'), piece(0, _, "add", ":1}")], ['a add {"x":1}']],
  ["a split name", [piece(0, "a", "ad"), piece(0, _, "d", "{}")], ["a add {}"]],
  [
    "a call sent again",
    [piece(0, "a", "add", '{"x":"}{"}'), piece(0, _, "add", '{"x":"}{"}')],
    ['a add {"x":"}{"}'],
  ],
  [
    "two calls on one index",
    [piece(0, "a", "add", '{"x":1}'), piece(0, _, "add", '{"x":"\\""}')],
    ['a add {"x":1}', '? add {"x":"\\""}'],
  ],
  ["two names on one index", [piece(0, _, "f", "{}"), piece(0, _, "g", "{}")], ["? f {}", "? g {}"]],
  ["empty braces first", [piece(0, "a", "f", "{}"), piece(0, _, _, '{"x":1}')], ['a f {"x":1}']],
  ["blank arguments", [piece(0, "a", "now", ""), piece(1, "b", "now")], ["a now {}", "b now {}"]],
  ["arguments as an object", [piece(0, "a", "f", { x: 1 })], ['a f {"x":1}']],
  ["arguments that are cut short", [piece(0, "a", "f", '{"x":')], ['a f {"x":']],
  [
    "arguments like XML",
    [piece(0, "a", "f", "<parameter=x>1</parameter>")],
    ["a f <parameter=x>1</parameter>"],
  ],
];

test.each(QUIRKS)("%s, however the bytes are cut", (_name, pieces, expected) => {
  const chunks = [
    ...pieces.map((one) => ({ delta: { tool_calls: [one] } })),
    { delta: {}, finish_reason: "stop" },
  ];
  const bytes = Buffer.from(
    chunks.map((choice) => `data: ${JSON.stringify({ choices: [choice] })}\n\n`).join(""),
  );

  const property = fc.property(fc.array(fc.nat(bytes.length), { maxLength: 60 }), (cuts) => {
    const events = [];
    const parser = new ReplyParser(
      new Normaliser(true),
      (event) => events.push(event),
      (what) => new SluiceError(502, "", what),
    );
    const edges = [0, ...cuts.toSorted((a, b) => a - b), bytes.length];
    for (const [i, edge] of edges.slice(1).entries()) parser.feed(bytes.subarray(edges[i], edge));
    parser.end();

    const [{ message, finish_reason }] = assemble(events).choices;
    expect(
      message.tool_calls.map(
        ({ id, function: call }) => `${id.replace(/^[a-z\d]{9}$/, "?")} ${call.name} ${call.arguments}`,
      ),
    ).toEqual(expected);
    expect(finish_reason).toBe("tool_calls");
    expect(events.filter(({ choices }) => choices[0].delta.tool_calls)).toHaveLength(1);
  });
  fc.assert(property, { seed: 1, examples: [[[...bytes.keys()]]] });
});
