import { expect, test } from "vitest";
import { readArguments } from "./arguments";
import type { Tool } from "./types";

const LONG = "1234567890123456789";
const [integer, number, string, boolean] = ["integer", "number", "string", "boolean"].map((type) => ({
  type,
}));

function read(schema: object, json: string, lenient = true): unknown {
  const parameters = { type: "object", properties: { x: schema }, required: ["x"] };
  return readArguments({ parameters, lenient } as unknown as Tool, `{"x": ${json}}`).x;
}

test.each([
  [integer, '"2"', 2],
  [number, '"-1.5"', -1.5],
  [boolean, '"False"', false],
  [string, "7", "7"],
  [{ type: "array", items: integer }, '["1", 2]', [1, 2]],
  [{ anyOf: [integer, string] }, '"007"', "007"],
  [{ anyOf: [string, integer] }, "7", 7],
])("a lenient tool that wants %j reads %s as %j", (schema, json, value) => {
  expect(read(schema, json)).toEqual(value);
});

test.each([
  [integer, "null"],
  [integer, "true"],
  [integer, '""'],
  [integer, '"1.5"'],
  [string, "null"],
  [boolean, "null"],
])("no value is made up for %j from %s", (schema, json) => {
  expect(() => read(schema, json)).toThrow("x must be");
});

test("other tools get no conversion", () => {
  expect(() => read(integer, '"2"', false)).toThrow("x must be integer");
});

test.each([true, false])("a long integer never becomes another one, with lenient: %s", (lenient) => {
  expect(read(string, LONG, lenient)).toBe(LONG);
  expect(read(string, `"a \\" ${LONG}"`, lenient)).toBe(`a " ${LONG}`);
  expect(read(number, LONG, lenient)).toBe(Number(LONG));
  expect(read(number, `0.${LONG}`, lenient)).toBe(Number(`0.${LONG}`));
  expect(() => read(integer, LONG, lenient)).toThrow("too many digits");
});

test.each([
  [{ oneOf: [{ pattern: "^a" }, { pattern: "^b" }] }, "a"],
  [{ not: { pattern: "^b" } }, "a"],
  [{ properties: { n: integer }, patternProperties: { "^x-": string } }, { n: 1 }],
])("%j, whose patterns are not run here, does not refuse %j", (schema, value) => {
  expect(read(schema, JSON.stringify(value), false)).toEqual(value);
});
