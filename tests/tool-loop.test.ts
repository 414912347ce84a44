import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import OpenAI from "openai";
import { describe, expect, test } from "vitest";
import { Provider } from "./support/provider";
import { sharedWorld } from "./support/shared-world";
import { ts, tsTools } from "./support/world";

const world = sharedWorld();
const { provider } = world;

const ECHO = tsTools(
  `echo: { description: "Echoes.", inputSchema: z.object({ text: z.string() }), execute: ({ text }) => "Echo: " + text }`,
);
const WITH = { tool_ids: ["kit"] };
const echoes = (text: string) => (call) => call.calls(["echo", { text }]);
const spec = (name: string) => ({ type: "function" as const, function: { name } });
const names = (body) => body.tools?.map((tool) => tool.function.name);

test.each([false, true])("the server runs an API caller's tool_ids, with stream: %s", async (stream) => {
  await world.toolkit("orders", readFileSync("toolkits/sample_orders.ts", "utf8"));
  provider.rounds(
    (call) => call.say("One moment.").calls(["get_delivery_date", { order_id: "order_12345" }]),
    (call) => call.say("It comes soon.").end(),
  );
  const client = new OpenAI({ baseURL: `${world.server.url}/v1`, apiKey: world.user.token });
  const body = {
    model: "alpha",
    messages: [{ role: "user" as const, content: "Where is it?" }],
    tool_ids: ["orders"],
    tool_choice: "required" as const,
  };
  const { choices, usage } = await (stream
    ? client.chat.completions.stream(body).finalChatCompletion()
    : client.chat.completions.create(body));

  expect(choices).toMatchObject([
    { finish_reason: "stop", message: { content: "One moment.\n\nIt comes soon." } },
  ]);
  expect(choices[0].message.tool_calls).toBeUndefined();
  expect(usage.total_tokens).toBe(14);
  const [first, second] = provider.bodies;
  expect(first.tools[0].function).toMatchObject({
    name: "get_delivery_date",
    parameters: { type: "object", required: ["order_id"] },
  });
  expect([first.tool_choice, second.tool_choice]).toEqual(["required", undefined]);
  expect(second.messages.slice(1)).toEqual([
    {
      role: "assistant",
      content: "One moment.",
      tool_calls: [
        {
          id: "call_0",
          type: "function",
          function: { name: "get_delivery_date", arguments: '{"order_id":"order_12345"}' },
        },
      ],
    },
    {
      role: "tool",
      tool_call_id: "call_0",
      content: expect.stringMatching(/"delivery_date": "\d{4}-\d\d-\d\d"/),
    },
  ]);
});

test("a caller with tools of its own runs them all, an inlet's too", async () => {
  await world.toolkit("kit", ECHO);
  await world.filter("f", ts(`inlet(body) { body.tools.push(${JSON.stringify(spec("added"))}); }`));
  provider.rounds((call) => call.calls(["get_delivery_date", { order_id: "order_12345" }]));
  const client = new OpenAI({ baseURL: `${world.server.url}/v1`, apiKey: world.user.token });
  const messages: OpenAI.ChatCompletionMessageParam[] = [{ role: "user", content: "Where is it?" }];
  const body = { model: "alpha", messages, tools: [spec("get_delivery_date")], ...WITH };

  const [{ message, finish_reason }] = (await client.chat.completions.create(body)).choices;
  expect(finish_reason).toBe("tool_calls");
  expect(names(provider.last)).toEqual(["get_delivery_date", "added"]);
  messages.push(message, { role: "tool", tool_call_id: message.tool_calls[0].id, content: "Friday" });
  expect((await client.chat.completions.create(body)).choices[0].message.content).toBe("Hello there");
  expect(provider.results).toEqual(["Friday"]);
});

test("an inlet's tools follow the server's, and one that nobody runs goes back or gets an error", async () => {
  await world.toolkit("kit", ECHO);
  await world.filter(
    "f",
    ts(`tools: { own: { description: "Its own.", execute: (_, ctx) => ctx.state.word } },
    inlet(body, ctx) { ctx.state.word = "mine"; body.tools = [${JSON.stringify(spec("added"))}]; }`),
  );
  const script = () =>
    provider.rounds(
      (call) => call.calls(["own", ""]),
      (call) => call.calls(["added", {}]),
    );
  script();
  const { choices } = await world.user.complete(WITH);
  expect(names(provider.last)).toEqual(["echo", "own", "added"]);
  expect(choices).toMatchObject([
    { finish_reason: "tool_calls", message: { tool_calls: [{ function: { name: "added" } }] } },
  ]);
  script();
  await world.user.chat("Hi");
  expect(provider.results).toEqual(["mine", expect.stringMatching(/^Error: The tool "added" was not found/)]);
});

test("in three rounds inlet runs once, request three times and outlet once, and both kinds of filter see the tools' traffic", async () => {
  await world.toolkit("kit", ECHO);
  await world.filter(
    "f",
    ts(`...replaceInStream("raw", "clean"), inlet() { console.log("inlet"); }, outlet() { console.log("outlet"); },
    request(body) { console.log("request"); mapText(body.messages, (text) => text.replace("Echo:", "[gone]")); }`),
  );
  provider.rounds((call) => {
    for (const [name, text] of [
      ["echo", '{"text":"r'],
      [undefined, 'aw"}'],
    ])
      call.delta({ tool_calls: [{ index: 0, function: { name, arguments: text } }] });
    call.end("tool_calls");
  }, echoes("two"));
  await world.user.streamed(WITH);
  expect(provider.results).toEqual(["[gone] clean", "[gone] two"]);
  expect(provider.record).not.toMatch(/Echo:|raw/);
  await expect.poll(() => world.log("f")).toEqual(["inlet", "request", "request", "request", "outlet"]);
});

test("a result that a request hook refused is never sent", async () => {
  await world.toolkit("kit", ECHO);
  await world.filter(
    "f",
    ts(`request(body) { if (JSON.stringify(body.messages).includes("Echo:")) throw new Error("No."); }`),
  );
  provider.rounds(echoes("one"));
  const { chat_id, reply } = await world.user.chat("Hi", WITH);
  expect(reply.error.code).toBe("filter_refused");
  expect((await world.user.chat("Again", { chat_id })).reply.state).toBe("done");
  expect(provider.record).not.toContain("Echo:");
});

test("a held reply shows its tools' names, and neither their arguments nor their results", async () => {
  await world.toolkit("kit", ECHO);
  await world.filter(
    "f",
    ts(`outlet(body) { mapText(body.messages, (text) => text.replace("hunter2", "[gone]")); }`),
  );
  provider.rounds(
    (call) => call.calls(["echo", { text: "hunter2" }], ["hunter2", {}]),
    (call) => call.say("It is hunter2").end(),
  );
  const { chat_id, reply, raw } = await world.user.chat("Hi", WITH);
  expect(reply.parts).toMatchObject([
    { name: "echo", state: "done" },
    { state: "failed" },
    { text: "It is [gone]" },
  ]);
  expect(raw + JSON.stringify(await world.user.call(`/api/v1/chats/${chat_id}`))).not.toContain("hunter2");
});

describe("the model must answer without tools", () => {
  test.each([
    ["at the cap", { max_tool_rounds: 2 }, (round: number) => `${round}`, 2, "rounds"],
    ["at the default cap", {}, (round: number) => `${round}`, 25, "rounds"],
    ["after five of the same call", {}, () => "same", 5, "repeats"],
  ])("%s", async (_, params, text, rounds, limit) => {
    await world.toolkit("kit", ECHO);
    await world.model("alpha", { params });
    provider.script = (call) =>
      call.body.tools ? echoes(text(provider.bodies.length))(call) : call.say("Enough.").calls(["echo", {}]);
    const { reply } = await world.user.chat("Hi", WITH);
    expect(reply).toMatchObject({ text: "Enough.", state: "done", toolLimit: limit });
    expect(provider.results).toHaveLength(rounds);
    expect(provider.last).not.toHaveProperty("max_tool_rounds");
    expect(new Set(provider.last.messages.flatMap(({ tool_call_id }) => tool_call_id ?? [])).size).toBe(
      rounds,
    );
    expect(await world.user.complete(WITH)).toMatchObject({
      text: "Enough.",
      notice: expect.stringContaining("without"),
    });
  });
});

test.each(["length", "content_filter", "cut-off"])("calls are not run after %s", async (ending) => {
  await world.toolkit("kit", ECHO);
  provider.script = (call) => {
    call.delta({ tool_calls: [{ id: "a", function: { name: "echo", arguments: '{"text":"x"}' } }] });
    ending === "cut-off" ? call.response.end() : call.end(ending);
  };
  expect((await world.user.chat("Hi", WITH)).reply.parts).toEqual([]);
  expect(provider.bodies).toHaveLength(1);
});

test("a round that Groq fails for a bad call is tried again, a bounded number of times", async () => {
  await world.toolkit("kit", ECHO);
  const error = { code: "tool_use_failed", failed_generation: "echo(1" };
  provider.rounds(
    (call) => call.json(400, { error }),
    (call) => call.event({ error }),
  );
  expect((await world.user.streamed(WITH)).text).toBe("Hello there");
  provider.script = (call) => call.json(400, { error });
  expect((await world.user.complete(WITH)).error).toMatchObject({
    code: "tool_use_failed",
    message: expect.not.stringContaining("echo(1"),
  });
  expect(provider.bodies).toHaveLength(6);
});

describe("history", () => {
  test("the next turn has calls and results in their places", async () => {
    await world.toolkit("kit", ECHO);
    provider.rounds((call) => call.say("Looking.").calls(["echo", { text: "a" }], ["echo", '{"text":']));
    const { chat_id, reply } = await world.user.chat("Hi", WITH);
    expect(reply.parts.map(({ type, state }) => state ?? type)).toEqual(["text", "done", "failed", "text"]);
    const during = provider.last.messages;
    await world.user.chat("Thanks", { chat_id });
    expect(provider.last.messages).toEqual([
      ...during,
      { role: "assistant", content: "Hello there" },
      { role: "user", content: "Thanks" },
    ]);
    expect(during[1].tool_calls[1].function.arguments).toBe("{}");
  });

  test.each(["Stop", "a crash"])("after %s each call has exactly one result", async (ending) => {
    await world.toolkit(
      "kit",
      tsTools(`quick: { description: "", execute: () => "Quick" }, stuck: { description: "", execute: () => new Promise(() => {}) },
      asks: { description: "", needsApproval: true, execute: () => "Ran" }`),
    );
    provider.rounds((call) => call.calls(["stuck", {}], ["quick", {}], ["asks", {}]));
    const events = await (await world.user.send("Hi", WITH)).until(
      ({ reply, chat }) => reply?.parts[1]?.state === "done" && chat.questions.length,
    );
    const { chat_id } = events;
    if (ending === "Stop") {
      await world.user.call(`/api/v1/chats/${chat_id}/stop`, {});
      await events.until(({ reply, chat }) => reply.state === "stopped" && !chat.questions.length);
    } else {
      await world.server.stop("SIGKILL");
      await world.server.start();
    }
    const { chat } = await world.user.chat("And?", { chat_id });
    const { messages } = provider.last;
    expect(messages.slice(2, -1).map(({ tool_call_id }) => tool_call_id)).toEqual(
      messages[1].tool_calls.map(({ id }) => id),
    );
    const interrupted = expect.stringContaining("interrupted");
    // A result that came in the moment before a crash may not have been saved.
    expect(provider.results).toEqual([
      interrupted,
      ending === "Stop" ? "Quick" : expect.any(String),
      interrupted,
    ]);
    expect(chat.messages[1].parts[0].state).toBe("interrupted");
  });

  test("signatures and reasoning go back to the connection that needs them, and to no other", async () => {
    await world.toolkit("kit", ECHO);
    await world.filter("f", ts(`...replaceInStream("hm", "HM")`));
    const other = await new Provider(["gamma"]).start();
    const { id } = await world.admin.call("/api/v1/connections", {
      name: "Other",
      url: other.url,
      replay_reasoning: true,
    });
    const extra_content = { google: { thought_signature: "c2ln" } };
    other.rounds((call) => {
      for (const piece of [{ text: "h" }, { text: "m" }, { signature: "c2ln" }])
        call.delta({
          reasoning: piece.text,
          reasoning_details: [{ type: "reasoning.text", index: 0, ...piece }],
        });
      call.delta({
        tool_calls: [{ index: 0, id: "call_1", function: { name: "echo", arguments: '{"text":"x"}' } }],
      });
      call.delta({ tool_calls: [{ index: 0, extra_content }] });
      call.end();
    });
    const { chat_id } = await world.user.chat("Hi", { ...WITH, model: "gamma" });
    await world.user.chat("More", { chat_id, model: "gamma" });
    for (const { messages } of other.bodies.slice(1)) {
      expect(messages[1]).toMatchObject({
        reasoning: "HM",
        reasoning_details: [{ type: "reasoning.text", text: "hm", signature: "c2ln" }],
        tool_calls: [{ id: "call_1", extra_content }],
      });
    }

    await world.user.chat("Elsewhere", { chat_id, model: "alpha" });
    const [, { tool_calls }, result] = provider.last.messages;
    expect(JSON.stringify(provider.last)).not.toMatch(/reasoning|c2ln/);
    expect([tool_calls[0].id, result.tool_call_id]).toEqual([
      expect.stringMatching(/^[a-zA-Z0-9]{9}$/),
      tool_calls[0].id,
    ]);
    other.stop();
    await world.admin.delete(`/api/v1/connections/${id}`);
  });
});

describe("a model without function calling", () => {
  test("is asked in words, through the same hooks, and gets results as text", async () => {
    await world.toolkit("kit", ECHO);
    await world.model("alpha", { params: { function_calling: "legacy" } });
    await world.filter(
      "f",
      ts(`...replaceInStream("raw", "clean"), inlet(body) { body.tools = [${JSON.stringify(spec("added"))}]; },
      request(body, ctx) { body.task = ctx.task; mapText(body.messages, (text) => text.replace("Echo:", "[gone]")); }`),
    );
    provider.rounds((call) =>
      call
        .say('Sure!\n```json\n{"tool_calls": [{"name": "echo", "parameters": {"text": "raw"}}]}\n```')
        .end(),
    );
    const { chat_id, reply } = await world.user.chat("Hi", WITH);
    expect(reply.parts).toMatchObject([{ name: "echo", result: "Echo: clean" }, { text: "Hello there" }]);
    await world.user.chat("More", { chat_id });

    const [planning, ...answers] = provider.bodies;
    expect(planning).toMatchObject({
      task: "function_calling",
      messages: [{ content: expect.stringContaining('"name":"echo"') }, {}],
    });
    expect(planning.tools).toBeUndefined();
    for (const body of answers) {
      expect(names(body)).toEqual(["added"]);
      expect(body.messages[0].content).toMatch(/^Hi\n[\s\S]*Result: \[gone\] clean/);
      expect(JSON.stringify(body.messages)).not.toMatch(/"tool_calls"|"tool"/);
    }
  });

  test("calls nothing when the caller chooses no tool", async () => {
    await world.toolkit("kit", ECHO);
    await world.model("alpha", { params: { function_calling: "legacy" } });
    await world.user.complete({ ...WITH, tool_choice: "none" });
    expect(provider.bodies).toEqual([{ model: "alpha", messages: [{ role: "user", content: "Hi" }] }]);
  });

  test("is suggested when the provider rejects tools", async () => {
    await world.toolkit("kit", ECHO);
    provider.script = (call) => call.json(400, { error: { message: "gemma does not support tools" } });
    expect((await world.user.complete(WITH)).detail).toMatch(
      /does not support tools\n.*function_calling: "legacy"/,
    );
  });
});

describe("approval", () => {
  const COUNTS = `description: "", inputSchema: z.object({ to: z.string() }), execute: (_, ctx) => ctx.store.increment("runs")`;

  test.each([
    ["the code", `send: { ${COUNTS}, needsApproval: true }`, {}],
    ["an admin", `send: { ${COUNTS} }`, { meta: { approval: ["send"] } }],
  ])("asked for by %s", async (_, tool, fields) => {
    await world.toolkit("kit", tsTools(tool), fields);
    provider.script = (call) =>
      call.body.messages.at(-1).role === "user"
        ? call.calls(["send", { to: "all" }])
        : call.say("Done").end();
    await world.user.complete(WITH);
    expect(provider.results).toEqual([expect.stringContaining("cannot be asked")]);

    for (const [value, result] of [
      [false, expect.stringContaining("denied")],
      ["yes", expect.stringContaining("denied")],
      [true, "1"],
      [true, "2"],
    ]) {
      const events = await (await world.user.send("Hi", WITH)).until(({ chat }) => chat?.questions.length);
      const [question] = (await world.user.call(`/api/v1/chats/${events.chat_id}`)).questions;
      expect(JSON.parse(question.arguments)).toEqual({ to: "all" });
      await Promise.all(
        [1, 2].map(() =>
          world.user.call(`/api/v1/chats/${events.chat_id}/answer`, { id: question.id, value }),
        ),
      );
      (await events.until(({ reply }) => reply.state === "done")).close();
      expect(provider.results).toEqual([result]);
    }
  });

  test("in a trace, the tool begins when it is allowed", async () => {
    await world.toolkit("kit", tsTools(`send: { ${COUNTS}, needsApproval: true }`));
    provider.rounds(
      (call) => call.calls(["send", { to: "all" }]),
      (call) => call.say("Done").end(),
    );
    const events = await (await world.user.send("Hi", WITH)).until(({ chat }) => chat?.questions.length);
    const [question] = (await world.user.call(`/api/v1/chats/${events.chat_id}`)).questions;
    await sleep(300);
    await world.user.call(`/api/v1/chats/${events.chat_id}/answer`, { id: question.id, value: true });
    (await events.until(({ reply }) => reply.state === "done")).close();
    const { steps } = await world.admin.call(`/api/v1/traces/${events.reply.id}`);
    const [round, tool] = steps;
    expect([round.kind, tool.kind]).toEqual(["round", "tool"]);
    expect(tool.at - (round.at + round.ms)).toBeGreaterThan(290);
  });
});

test("a toolkit is for those that it names, or else for the users of its models", async () => {
  await world.toolkit("kit", ECHO, { access_grants: undefined });
  await world.toolkit("closed", ECHO, { access_grants: [] });
  await world.model("beta", { meta: { toolIds: ["kit", "closed"] } });
  const status = async (as, model: string, id: string) =>
    (await as.complete({ model, tool_ids: [id] })).status;
  const { user, admin } = world;
  expect([
    await status(user, "alpha", "kit"),
    await status(user, "beta", "closed"),
    await status(user, "beta", "nothing"),
  ]).toEqual([404, 404, 404]);
  expect(provider.bodies).toEqual([]);
  expect([await status(user, "beta", "kit"), await status(admin, "alpha", "closed")]).toEqual([200, 200]);
  expect((await user.call("/api/models")).data.map(({ tools }) => tools.map(({ id }) => id))).toEqual([
    [],
    ["kit"],
  ]);
  expect((await user.call("/api/v1/tools/")).map(({ id }) => id)).toEqual(["kit"]);
  expect((await user.try("/api/v1/tools/id/kit")).status).toBe(403);

  await admin.complete({ tool_ids: ["kit", "closed"] });
  expect(names(provider.last)).toEqual(["echo", "closed_echo"]);
  await admin.delete("/api/v1/tools/id/kit/delete");
  expect((await admin.call("/api/v1/models/model?id=beta")).meta.toolIds).toEqual(["closed"]);
});
