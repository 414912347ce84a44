import OpenAI from "openai";
import { describe, expect, test } from "vitest";
import { Provider } from "./support/provider";
import { sharedWorld } from "./support/shared-world";
import { ts } from "./support/world";

const world = sharedWorld();
const { provider } = world;
const messages = [{ role: "user" as const, content: "Hi" }];

async function openai(path = "/v1") {
  const { api_key } = await world.user.call("/api/v1/auths/api_key", {});
  return new OpenAI({ baseURL: world.server.url + path, apiKey: api_key, maxRetries: 0 });
}

describe.each(["/v1", "/api"])("the openai client at %s", (path) => {
  test("lists models and chats, streamed and not", async () => {
    const client = await openai(path);
    expect((await client.models.list()).data.map(({ id }) => id)).toEqual(["alpha", "beta"]);

    const whole = await client.chat.completions.create({ model: "alpha", messages });
    expect(whole).toMatchObject({
      object: "chat.completion",
      choices: [{ message: { role: "assistant", content: "Hello there" }, finish_reason: "stop" }],
      usage: { total_tokens: 7 },
    });

    const stream = client.chat.completions.stream({
      model: "alpha",
      messages,
      stream_options: { include_usage: true },
    });
    const pieces: string[] = [];
    stream.on("content", (piece) => pieces.push(piece));
    expect(await stream.finalChatCompletion()).toMatchObject({
      choices: [{ finish_reason: "stop" }],
      usage: { total_tokens: 7 },
    });
    expect(pieces).toEqual(["Hello", " there"]);
    expect(provider.calls[0].headers.authorization).toBe("Bearer provider-key-1");
  });

  test("reports a filter's refusal", async () => {
    await world.filter("guard", ts(`inlet() { throw new Error("Not on a Monday."); }`), { name: "Guard" });
    const client = await openai(path);
    for (const stream of [false, true]) {
      await expect(
        client.chat.completions.create({ model: "alpha", messages, stream }),
      ).rejects.toMatchObject({
        status: 400,
        code: "filter_refused",
        message: "400 Guard: Not on a Monday.",
      });
    }
    expect(provider.bodies).toEqual([]);
  });
});

test("unknown keys reach the provider, and internal ones do not", async () => {
  await world.filter("adds", ts(`inlet(body) { body.safety_identifier = "abc"; body.skill_ids = []; }`));
  const internal = {
    features: {},
    files: [],
    tool_ids: [],
    chat_id: "made-up",
    session_id: "s",
    metadata: { a: 1 },
    filter_ids: [],
  };
  await world.user.complete({ ...internal, top_k: 5, params: { seed: 1 } });
  expect(provider.last).toEqual({ model: "alpha", messages, top_k: 5, seed: 1, safety_identifier: "abc" });
});

test("a number that a model or a caller has as text reaches the provider as a number", async () => {
  const params = { temperature: "0.7", max_tokens: " 50", seed: "", stop: "5", top_k: "many" };
  await world.admin.call("/api/v1/models/import", { models: [{ id: "alpha", params }] });
  await world.user.complete({ params: { presence_penalty: "-1" } });
  expect(provider.last).toEqual({
    model: "alpha",
    messages,
    temperature: 0.7,
    max_tokens: 50,
    stop: "5",
    top_k: "many",
    presence_penalty: -1,
  });
});

test("a caller's own tool calls come back to it", async () => {
  provider.script = (call) => {
    call.delta({ tool_calls: [{ id: "a", function: { name: "add", arguments: '{"x":' } }] });
    call.delta({ tool_calls: [{ function: { arguments: "1}" } }] });
    call.end();
  };
  const { choices } = await (await openai()).chat.completions
    .stream({ model: "alpha", messages })
    .finalChatCompletion();
  expect(choices).toMatchObject([
    {
      finish_reason: "tool_calls",
      message: { tool_calls: [{ id: "a", function: { name: "add", arguments: '{"x":1}' } }] },
    },
  ]);
});

test("a caller who leaves ends the provider's call", async () => {
  const next = provider.next();
  const opening = world.user.stream();
  const call = (await next).say("Hel");
  (await (await opening).until(({ text }) => text)).close();
  await call.closed;
  expect(call.response.writableEnded).toBe(false);
});

describe("errors", () => {
  test.each([
    ['{"model": "alpha", ', 400, "invalid_json", /not valid JSON/],
    [{ model: "alpha", messages: "Hi" }, 400, "invalid_request", /^messages:/],
    [
      { model: "alpha", messages: [{ role: "user", content: 5 }] },
      400,
      "invalid_request",
      /^messages\.0\.content:/,
    ],
    [{ model: "nope", messages }, 404, "model_not_found", /"nope" does not exist/],
  ])("%j gets %i", async (body, status, code, message) => {
    const answer = await world.user.try("/api/chat/completions", body);
    expect(answer).toMatchObject({
      status,
      detail: expect.stringMatching(message),
      error: { code, message: answer.detail },
    });
  });

  test("a request just under the limit passes a filter", async () => {
    await world.filter("length", ts(`inlet(body) { body.size = body.messages[0].content.length; }`));
    expect((await world.user.complete("x".repeat(30 * 1024 * 1024))).text).toBe("Hello there");
    expect(provider.last.size).toBe(30 * 1024 * 1024);
  });

  test("a provider's error is passed on without its key", async () => {
    provider.script = (call) => call.json(401, { error: { message: "Bad key provider-key-1" } });
    expect(await world.user.complete()).toMatchObject({
      status: 502,
      detail: 'The connection "Scripted" answered 401: Bad key [hidden]',
    });
  });

  test("a reply that is cut off keeps its text and ends with an error", async () => {
    provider.script = (call) => call.say("Half a").response.end();
    const streamed = await world.user.streamed();
    expect(streamed.text).toBe("Half a");
    expect(streamed.events.at(-1).error.code).toBe("provider_cut_off");
    const { reply, chat } = await world.user.chat("Keep me");
    expect(reply).toMatchObject({ text: "Half a", state: "failed", error: { code: "provider_cut_off" } });
    expect(chat.messages[0].parts).toEqual([{ type: "text", text: "Keep me" }]);
  });

  test("a provider that is slow or down gives an error, and the message is kept", async () => {
    const other = await new Provider(["gamma"]).start();
    other.script = () => {};
    const { id } = await world.admin.call("/api/v1/connections", {
      name: "Other",
      url: other.url,
      timeout: 0.3,
    });
    expect(await world.user.complete({ model: "gamma" })).toMatchObject({
      status: 504,
      detail: expect.stringContaining("sent nothing for 0.3 s"),
    });

    other.stop();
    const { reply, chat_id } = await world.user.chat("Keep me", { model: "gamma" });
    expect(reply.error).toMatchObject({
      code: "provider_unreachable",
      message: expect.stringContaining("nothing is listening"),
    });
    expect((await world.user.chat(undefined, { chat_id })).reply.text).toBe("Hello there");
    expect(provider.bodies[0].messages).toEqual([{ role: "user", content: "Keep me" }]);
    await world.admin.delete(`/api/v1/connections/${id}`);
  });

  test("a message to an unknown model is kept", async () => {
    const { chat, reply } = await world.user.chat("Keep me", { model: "nope" });
    expect(reply.error.code).toBe("model_not_found");
    expect(chat.messages[0].parts[0].text).toBe("Keep me");
  });
});
