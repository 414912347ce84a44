import { expect, test } from "vitest";
import { lastMessage, mapText, textOf } from "./messages";

const image = { type: "image_url", image_url: { url: "https://example.com/1234.png" } };
const call = (args) => ({ tool_calls: [{ id: "1234", function: { name: "f", arguments: args } }] });

test.each([
  [undefined, ""],
  [{ content: null }, ""],
  [{ content: "a" }, "a"],
  [{ content: [{ type: "text", text: "a" }, image, { type: "text", text: "b" }] }, "a\nb"],
])("textOf(%j)", (message, text) => {
  expect(textOf(message)).toBe(text);
});

test("lastMessage finds the last with a role", () => {
  const messages = [{ role: "user" }, { role: "user" }, { role: "assistant" }];
  expect(lastMessage({ messages }, "user")).toBe(messages[1]);
  expect(lastMessage({ messages }, "tool")).toBeUndefined();
});

test.each([
  ["content", (text) => ({ content: text })],
  ["text parts", (text) => ({ content: [{ type: "text", text }, image] })],
  ["refusal parts", (text) => ({ content: [{ type: "refusal", refusal: text }] })],
  ["reasoning", (text) => ({ content: null, reasoning: text, reasoning_content: text, refusal: text })],
  ["JSON arguments", (text) => call(JSON.stringify({ 1234: [`a\n${text}`, true, 5] }))],
  ["broken arguments", (text) => call(`{"pin": ${text}`)],
  ["arguments as an object", (text) => call({ pin: [text] })],
  ["a legacy function call", (text) => ({ function_call: { arguments: JSON.stringify({ pin: text }) } })],
  ["a custom tool's input", (text) => ({ tool_calls: [{ type: "custom", custom: { input: text } }] })],
])("mapText reaches %s", (_, make) => {
  const message = make("1234");
  mapText(message, (text) => text.replaceAll("1234", '"#"'));
  expect(message).toEqual(make('"#"'));
});

test("mapText sees numbers and escaped text in arguments, and keeps the rest byte for byte", () => {
  const message = call('{"a": 1234, "b": "\\u0031234", "c": 12345678901234567890.0}');
  mapText([message], (text) => (text === "1234" ? "#" : text));
  expect(message).toEqual(call('{"a": "#", "b": "#", "c": 12345678901234567890.0}'));
});

test("a word after a line end inside a tool's JSON result is found", () => {
  const message = { role: "tool", content: JSON.stringify({ note: "Number:\n123-45" }) };
  mapText(message, (text) => text.replace(/\b\d{3}-\d\d/, "[gone]"));
  expect(JSON.parse(message.content)).toEqual({ note: "Number:\n[gone]" });
});

test("arguments with millions of escapes are mapped", () => {
  const call = { function: { arguments: JSON.stringify({ a: "a\n".repeat(4_000_000) }) } };
  mapText({ role: "assistant", tool_calls: [call] }, (text) => String(text.length));
  expect(call.function.arguments).toBe('{"a":"8000000"}');
});
