// The filters that come with Sluice, installed as the gallery does it. Those with much logic also have tests beside them.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { sharedWorld } from "./support/shared-world";
import { FUNCTIONS, tsTools } from "./support/world";

const world = sharedWorld();

async function install(id: string, valves?: object) {
  const { content } = (await world.admin.call(`${FUNCTIONS}/bundled`)).find((one) => one.id === id);
  return world.filter(id, content, { valves });
}

test("each loads, has a description, and lets replies stream", async () => {
  const bundled = await world.admin.call(`${FUNCTIONS}/bundled`);
  expect(bundled).toHaveLength(12);
  for (const form of bundled) {
    const { id, description, holds_reply } = await world.admin.call(`${FUNCTIONS}/create`, form);
    expect([id, description, holds_reply]).toEqual([form.id, form.description, false]);
  }
});

test("pii_shield keeps a value in any position from the provider and the logs, and gives it back", async () => {
  const { user, provider } = world;
  await install("pii_shield");
  await world.model("alpha", { params: { system: "Ask prompt@leak.example" } });
  await world.toolkit(
    "mail",
    tsTools(
      `send: { description: "Mails tool@leak.example", inputSchema: z.object({ to: z.string() }), execute: ({ to }) => ({ log: "Sent to " + to + "\\ncopy@leak.example" }) }`,
    ),
  );
  const file = await user.upload("name@leak.example.txt", "From chunk@leak.example");
  const placeholder = (call) => /To (\[\w+\])/.exec(JSON.stringify(call.body))[1];
  provider.rounds(
    (call) => call.calls(["send", { to: placeholder(call) }]),
    (call) => call.say("Sent to ", ...placeholder(call), ".").end(),
  );
  const { chat_id, reply } = await user.chat("To first@leak.example", {
    tool_ids: ["mail"],
    attachments: [file.id],
  });
  expect(reply.text).toBe("Sent to first@leak.example.");
  expect(reply.parts[0].result).toContain("Sent to first@leak.example");
  await user.chat("Again", { chat_id, tool_ids: ["mail"] });
  const part = { role: "user", name: "13812345678", content: [{ type: "text", text: "part@leak.example" }] };
  await user.complete({ messages: [part], user: "user@leak.example" });

  await expect.poll(() => provider.calls.some((call) => call.isTitle)).toBe(true);
  expect(provider.bodies).toHaveLength(4);
  const listed = await world.admin.call("/api/v1/traces");
  const traces = await Promise.all(listed.map(({ id }) => world.admin.call(`/api/v1/traces/${id}`)));
  expect(provider.record + (await world.log("pii_shield")) + JSON.stringify(traces)).not.toMatch(
    /leak\.example|13812345678/,
  );
});

test("with pii_shield and redact_output on, prose streams as it arrives", async () => {
  await install("pii_shield");
  await install("redact_output", { words: ["falcon", "猎鹰"] });
  const next = world.provider.next();
  const opening = world.user.stream("I am a@example.com");
  const call = (await next).say("I");
  const events = await opening;
  let text = "I";
  for (const piece of [" think", " it", " costs", " 25", " euros.", "今天", "天气", "很好。"]) {
    call.say(piece);
    text += piece;
    await events.until(() => events.text === text);
  }
  call.say(" Fal", "con").end();
  await events.ended;
  expect(events.text).toBe(`${text} [redacted]`);
});

test("rate_limit counts each user's requests exactly, and their tokens", async () => {
  await install("rate_limit", { requests_per_minute: 5 });
  const answers = await Promise.all(Array.from({ length: 12 }, () => world.user.complete()));
  expect(answers.filter(({ status }) => status === 200)).toHaveLength(5);
  await world.admin.call(`${FUNCTIONS}/id/rate_limit/valves/update`, { tokens_per_day: 10 });
  const details = [];
  for (let i = 0; i < 3; i++) details.push((await world.admin.complete()).detail);
  expect(details).toEqual([undefined, undefined, "You have used today's 10 tokens."]);
});

test("usage that a caller makes up changes no count, and is not posted", async () => {
  const reports = [];
  const server = createServer(async (request, response) => {
    reports.push(await json(request));
    response.end();
  }).listen(0, "127.0.0.1");
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, "listening");
  await install("rate_limit", { tokens_per_day: 5 });
  await install("usage_webhook", { url: `http://127.0.0.1:${server.address().port}/` });

  const messages = [{ role: "assistant", content: "Mine", usage: { total_tokens: -1000 } }];
  await world.user.call("/api/chat/completed", { model: "alpha", messages });
  expect((await world.user.complete()).status).toBe(200);
  expect.soft((await world.user.complete()).detail).toBe("You have used today's 5 tokens.");
  await expect.poll(() => reports.at(-1)?.usage.total_tokens).toBe(7);
  expect(reports).toHaveLength(1);
});

test("blocklist, model_router and context_window act on a real turn", async () => {
  await install("blocklist", { topics: ["salary"], message: "Ask HR." });
  await install("model_router", { rules: ["sql => beta"] });
  await install("context_window", { max_tokens: 20 });
  expect((await world.user.complete("My salary?")).detail).toBe("Ask HR.");
  const [system, latest] = [
    { role: "system", content: "Be brief." },
    { role: "user", content: "Fix my SQL" },
  ];
  const old = ["user", "assistant"].map((role) => ({ role, content: "x".repeat(100) }));
  await world.user.complete({ messages: [system, ...old, latest] });
  expect(world.provider.bodies).toMatchObject([{ model: "beta", messages: [system, latest] }]);
});

test("stream_stats shows its figures, and marks an estimate", async () => {
  await install("stream_stats");
  const status = async () => (await world.user.chat("Hi")).reply.statusHistory[0].description;
  expect(await status()).toMatch(/^First token [\d.]+ s · [\d.]+ s in all · (4 tokens|\d+ tokens\/s)$/);
  world.provider.script = async (call) => {
    call.say("one");
    await sleep(500);
    call.say("two").response.end("data: [DONE]\n\n");
  };
  expect(await status()).toMatch(/ \d+ tokens\/s \(estimated\)$/);
});

test("answer_language and thinking follow the user's choices", async () => {
  for (const id of ["answer_language", "thinking"])
    expect(await install(id)).toMatchObject({
      toggle: true,
      icon: expect.stringMatching(/^data:image\/svg/),
    });
  await world.user.call(`${FUNCTIONS}/id/answer_language/valves/user/update`, { language: "Deutsch" });
  await world.user.call(`${FUNCTIONS}/id/thinking/valves/user/update`, { effort: "high" });
  await world.user.complete({ filter_ids: ["answer_language", "thinking"] });
  expect(world.provider.last.reasoning_effort).toBe("high");
  expect(world.provider.last.messages[0].content).toContain("Answer in Deutsch");
  await world.user.complete();
  expect([world.provider.last.reasoning_effort, world.provider.last.messages.length]).toEqual([undefined, 1]);
});

test.each([
  ["enable_thinking", { chat_template_kwargs: { kept: 1, enable_thinking: true } }],
  ["prompt", { messages: [{ role: "system", content: expect.stringContaining("medium effort") }, {}] }],
])("thinking can ask by %s", async (method, sent) => {
  await install("thinking", { method });
  await world.user.complete({ filter_ids: ["thinking"], chat_template_kwargs: { kept: 1 } });
  expect(world.provider.last).toMatchObject(sent);
  expect(world.provider.last).not.toHaveProperty("reasoning_effort");
});

test("redact_output masks reasoning too", async () => {
  await install("redact_output", { words: ["falcon"] });
  world.provider.script = (call) => {
    for (const reasoning_content of ["A fal", "con."]) call.delta({ reasoning_content });
    call.say("Done").end();
  };
  const { events } = await world.user.streamed();
  expect(events.map(({ choices }) => choices[0].delta.reasoning_content ?? "").join("")).toBe(
    "A [redacted].",
  );
});

test("disclaimer's notice is shown, and kept from the model", async () => {
  await install("disclaimer", { notice: "Take care." });
  const { chat_id, reply } = await world.user.chat("Hi");
  expect(reply.text).toBe("Hello there\n\nTake care.");
  await world.user.chat("More", { chat_id });
  expect(world.provider.last.messages[1].content).toBe("Hello there");
});

test("safety_identifier is steady for a user, and not theirs to choose", async () => {
  await install("safety_identifier");
  for (const client of [world.user, world.user, world.admin])
    await client.complete({ safety_identifier: "mine" });
  const [a, b, c] = world.provider.bodies.map((body) => body.safety_identifier);
  expect([a.length, a === b, a === c]).toEqual([64, true, false]);
  expect(world.provider.record).not.toContain(world.user.id);
});

test("usage_webhook posts usage, and the reply does not wait for it", async () => {
  const server = createServer().listen(0, "127.0.0.1");
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, "listening");
  await install("usage_webhook", { url: `http://127.0.0.1:${server.address().port}/`, token: "t" });
  const arriving = once(server, "request");
  expect((await world.user.complete("private")).text).toBe("Hello there");
  const [request, response] = await arriving;
  const report = await json(request);
  expect(report).toMatchObject({ user: { id: world.user.id }, model: "alpha", usage: { total_tokens: 7 } });
  expect([request.headers.authorization, JSON.stringify(report).includes("private")]).toEqual([
    "Bearer t",
    false,
  ]);
  response.writeHead(500).end();
  await expect.poll(() => world.log("usage_webhook")).toEqual(["The webhook answered 500."]);
});
