import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { SluiceError } from "@/lib/core/errors";
import { LIMITS } from "@/lib/core/limits";
import { assemble } from "./assemble";
import { Normaliser } from "./normalise";
import { ReplyParser } from "./reply-parser";

const data = (chunk) => `data: ${JSON.stringify(chunk)}\n\n`;
const choice = (fields, more = {}) => data({ choices: [{ index: 0, ...fields }], ...more });
const delta = (fields) => choice({ delta: fields });
const finish = (reason) => choice({ delta: {}, finish_reason: reason });
const TEXT = "é你😀";
const SAY = delta({ content: TEXT });
const STOP = finish("stop");
const DONE = "data: [DONE]\n\n";
const usage = (total_tokens) => ({ usage: { total_tokens } });
const message = { role: "assistant", content: TEXT };

function read(pieces) {
  const events = [];
  const fault = (what, code = "provider_error") => new SluiceError(502, code, what);
  const parser = new ReplyParser(new Normaliser(false), (event) => events.push(event), fault);
  try {
    for (const piece of pieces) parser.feed(Buffer.from(piece));
    parser.end();
    return { events };
  } catch (error) {
    return { events, error: `${error.code}: ${error.message}` };
  }
}

const COMPLETE = [
  ["a plain stream", delta({ role: "assistant", content: null }) + SAY + STOP + DONE],
  ["no [DONE]", SAY + STOP],
  ["no finish reason", SAY + DONE],
  ["no last line break", `${SAY}data: [DONE]`],
  ["text with the finish reason", choice({ delta: message, finish_reason: "stop" })],
  ["a byte order mark and CRLF", `\ufeff${SAY}${STOP}${DONE}`.replaceAll("\n", "\r\n")],
  ["lone carriage returns", (SAY + STOP).replaceAll("\n", "\r")],
  ["keep-alives", `: waiting\n\ndata:\n\nevent: ping\ndata: hello\n\n${SAY}: waiting\n\n${DONE}`],
  ["anything after [DONE]", `${SAY}${DONE}${SAY}event: error\ndata: late\n\nerror: late\n\n`],
  [
    "choices that are empty or lack a delta",
    data({ id: "", choices: [] }) + SAY + STOP + choice({}) + data({}),
  ],
  ["a null error", choice({ delta: message }, { error: null }) + DONE],
  ["one completion", `\n\n${JSON.stringify({ choices: [{ message, finish_reason: "stop" }] }, null, 2)}`],
  ["a completion with a blank delta", JSON.stringify({ choices: [{ message, delta: { content: "" } }] })],
  ["a completion as an event", choice({ message }) + DONE],
  ["the whole message again at the end", SAY + choice({ message, finish_reason: "stop" })],
  ["usage in a last chunk", SAY + STOP + data({ choices: [], ...usage(9) }) + DONE, { total: 9 }],
  [
    "usage before the last chunk",
    SAY + data(usage(9)) + choice({ finish_reason: "stop" }, { usage: {} }),
    { total: 9 },
  ],
  ["usage under x_groq", SAY + data({ x_groq: usage(9) }) + DONE, { total: 9 }],
  ["usage in the choice", SAY + choice({ finish_reason: "stop", ...usage(9) }), { total: 9 }],
  ["running totals", choice({ delta: message }, usage(8)) + data(usage(9)) + DONE, { total: 9 }],
  ["reasoning", delta({ reasoning: "嗯" }) + SAY + DONE, { reasoning: "嗯" }],
  [
    "reasoning under both names",
    delta({ reasoning: "嗯", reasoning_content: "嗯" }) + SAY + DONE,
    { reasoning: "嗯" },
  ],
  ["a second, blander finish reason", SAY + finish("length") + STOP, { reason: "length" }],
  ["a reply filtered to nothing", finish("content_filter"), { text: "", reason: "content_filter" }],
];

const BOOM = "provider_error: reported an error: boom";
const FAILED = [
  ["an error object", SAY + data({ error: { message: "boom" }, choices: [{ delta: message }] }) + DONE, BOOM],
  ["object: error", SAY + data({ object: "error", message: "boom" }), BOOM],
  ["an error field", `${SAY}error: {"message":"boom"}\n\n${DONE}`, BOOM],
  ["an error event", `${SAY}event: error\ndata: boom\n\n`, BOOM],
  ["an error event with no text", `${SAY}event: error\ndata:\n\n`, "provider_error: reported an error."],
  ["an error under x_groq", SAY + data({ x_groq: { error: "boom" } }), BOOM],
  ["an error in the choice", SAY + choice({ error: { message: "boom" } }) + DONE, BOOM],
  ["an error as a bare line", `${SAY}{"error":{"message":"boom"}}\n\n${DONE}`, BOOM],
  ["an error as bare lines", SAY + JSON.stringify([{ error: { message: "boom" } }], null, 2), BOOM],
  ["an error after the finish reason", SAY + STOP + data({ error: "boom" }), BOOM],
  ["an error as the whole body", '{"error":{"message":"boom"}}', BOOM, ""],
  ["the finish reason error", SAY + finish("error") + STOP, "provider_error: ended the reply with an error."],
  ["only the finish reason error", finish("error"), "provider_error: ended the reply with an error.", ""],
  ["neither ending", SAY, "provider_cut_off"],
  ["half an event", SAY + SAY.slice(0, 30), "provider_cut_off"],
  [
    "one of two choices unfinished",
    SAY + choice({ index: 1, delta: message, finish_reason: "stop" }),
    "provider_cut_off",
  ],
  ["no bytes", "", "empty_reply", ""],
  [
    "no text",
    delta({ role: "assistant", content: "", images: [], tool_calls: [null] }) + STOP + DONE,
    "empty_reply",
    "",
  ],
  ["a web page", "<html>Sign in</html>", "not a chat completion", ""],
  ["an event that is not JSON", `${SAY}data: {oops\n\n${DONE}`, "not a chat completion"],
];

describe("a reply is complete with", () => {
  test.each(COMPLETE)("%s", (_, body, { text = TEXT, reason = "stop", reasoning, total } = {}) => {
    const { events, error } = read([body]);
    expect(error).toBeUndefined();
    expect(assemble(events).choices[0].message).toEqual({
      role: "assistant",
      content: text,
      reasoning_content: reasoning,
    });
    expect(events.at(-1).choices[0].finish_reason).toBe(reason);
    expect(events.at(-1).usage?.total_tokens).toBe(total);
    expect(events.slice(0, -1).filter((event) => event.usage || event.choices[0].finish_reason)).toEqual([]);
  });
});

describe("a reply fails, and keeps the text so far, with", () => {
  test.each(FAILED)("%s", (_, body, expected, text = TEXT) => {
    const { events, error } = read([body]);
    expect(error).toContain(expected);
    expect(
      events.map(({ choices }) => (choices[0].index ? "" : (choices[0].delta.content ?? ""))).join(""),
    ).toBe(text);
  });
});

test("where the bytes are cut makes no difference", () => {
  const bodies = fc.constantFrom(...[...COMPLETE, ...FAILED].map(([, body]) => Buffer.from(body)));
  const sizes = fc.array(fc.oneof(fc.integer({ min: 1, max: 3 }), fc.integer({ min: 1, max: 90 })), {
    minLength: 1,
  });
  const property = fc.property(bodies, sizes, (bytes, lengths) => {
    const pieces = [];
    for (let at = 0; at < bytes.length; at += pieces.at(-1).length) {
      pieces.push(bytes.subarray(at, at + lengths[pieces.length % lengths.length]));
    }
    expect(read(pieces)).toEqual(read([bytes]));
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

test.each(["data: ", "{"])("an oversized body that starts with %j is refused", (start) => {
  expect(read([start, "x".repeat(LIMITS.providerEventBytes + 1)]).error).toContain("limit of 16 MB");
});
