import { describe, expect, test } from "vitest";
import { sharedWorld } from "./support/shared-world";
import { FUNCTIONS, ts } from "./support/world";

const world = sharedWorld();
const { provider } = world;

const redactStream = ts(`...replaceInStream(/hunter\\d/, "[gone]")`);
const redactOutlet = ts(
  `outlet(body) { for (const m of body.messages) m.content = m.content.replaceAll("hunter2", "[gone]"); }`,
);
const cleanLast = ts(
  `inlet(body) { mapText(body.messages.at(-1), (text) => text.replaceAll("hunter2", "[gone]")); }`,
);
const loggingOutlet = ts(
  `outlet(body) { console.log("outlet:", body.messages.at(-1).content); return body; }`,
);

test("a stream hook's redaction holds with stream: false", async () => {
  await world.filter("f", redactStream);
  provider.replies("It is hun", "ter2", ".");
  expect((await world.user.complete()).text).toBe("It is [gone].");
  expect((await world.user.streamed()).text).toBe("It is [gone].");
});

test("a redacting outlet's secret is in no byte that anyone is sent", async () => {
  await world.filter("f", redactOutlet);
  provider.script = (call) => {
    if (call.body.stream) call.delta({ reasoning_content: "They want hunter2" });
    call.say("It is ", "hunter2").end();
  };
  const whole = await world.user.complete();
  const streamed = await world.user.streamed();
  const browser = await world.user.chat("Hi");
  const reloaded = await world.user.call(`/api/v1/chats/${browser.chat_id}`);
  expect([whole.text, streamed.text, browser.reply.text]).toEqual(Array(3).fill("It is [gone]"));
  expect(JSON.stringify([whole, streamed.raw, browser.raw, reloaded])).not.toContain("hunter2");
});

test("a held reply is not shown to a browser that joins while it is written", async () => {
  await world.filter("f", redactOutlet);
  const next = provider.next();
  const first = await world.user.send("Hi");
  const call = (await next).say("hunter2");
  await first.until(({ reply }) => reply?.held);
  const second = await (await world.user.events(`/api/v1/chats/${first.chat_id}/events`)).until(
    ({ reply }) => reply,
  );
  call.end();
  await second.until(({ reply }) => reply.state === "done");
  expect(second.reply.text).toBe("[gone]");
  expect(first.raw + second.raw).not.toContain("hunter2");
});

test("a logging outlet lets the reply stream", async () => {
  await world.filter("f", loggingOutlet);
  const next = provider.next();
  const opening = world.user.stream();
  const call = (await next).say("First");
  const streamed = await (await opening).until(({ text }) => text === "First");
  call.say(" and last").end();
  await streamed.ended;
  await expect.poll(() => world.log("f")).toEqual(["outlet: First and last"]);
});

describe("the outlet runs exactly once", () => {
  const counting = ts(
    `async outlet(body, ctx) { body.messages.at(-1).content += \` #\${await ctx.store.increment("runs")}\`; }`,
  );
  const nextCount = async () => (await world.user.complete()).text;

  test("for the API, also when /api/chat/completed follows", async () => {
    await world.filter("f", counting);
    const completed = async (content: string) => {
      const messages = [
        { role: "user", content: "Hi" },
        { role: "assistant", content },
      ];
      return (await world.user.call("/api/chat/completed", { model: "alpha", messages, chat_id: "made-up" }))
        .messages[1].content;
    };
    expect(await completed(await nextCount())).toBe("Hello there #1");
    expect(await completed((await world.user.streamed()).text)).toBe("Hello there #2");
    expect(await completed("From elsewhere")).toBe("From elsewhere #3");
  });

  test("after Stop", async () => {
    await world.filter("f", counting);
    const next = provider.next();
    const chat = await world.user.send("Hi");
    const call = (await next).say("Part");
    await chat.until(({ reply }) => reply?.text);
    await Promise.all([1, 2].map(() => world.user.call(`/api/v1/chats/${chat.chat_id}/stop`, {})));
    await call.closed;
    await chat.until(({ reply }) => reply.state === "stopped");
    expect(chat.reply.text).toBe("Part #1");
    expect(await nextCount()).toBe("Hello there #2");
  });

  test("with the tab closed", async () => {
    await world.filter("f", counting);
    const next = provider.next();
    const chat = await world.user.send("Hi");
    const call = (await next).say("Part");
    (await chat.until(({ reply }) => reply?.text)).close();
    await world.anonymous.call("/health");
    call.say(" and rest").end();
    const saved = async () => (await world.user.call(`/api/v1/chats/${chat.chat_id}`)).messages[1];
    await expect.poll(saved).toMatchObject({ state: "done", parts: [{ text: "Part and rest #1" }] });
    expect(await nextCount()).toBe("Hello there #2");
  });

  test("when an API caller leaves", async () => {
    await world.filter("f", loggingOutlet);
    const next = provider.next();
    const opening = world.user.stream();
    (await next).say("Part");
    (await (await opening).until(({ text }) => text)).close();
    await expect.poll(() => world.log("f")).toEqual(["outlet: Part"]);
  });
});

describe("history and titles", () => {
  test("what an inlet removed is in no later request, also once the filter is off", async () => {
    await world.filter("f", cleanLast);
    const { chat_id, chat } = await world.user.chat("My password is hunter2");
    expect(chat.messages[0].parts[0].text).toBe("My password is hunter2");
    await expect
      .poll(async () => (await world.user.call(`/api/v1/chats/${chat_id}`)).title)
      .toBe("A generated title");
    await world.user.chat("Go on", { chat_id });
    await world.admin.call(`${FUNCTIONS}/id/f/toggle`, {});
    await world.user.chat("And on", { chat_id, model: "beta" });

    expect(provider.calls.filter(({ isTitle }) => isTitle)).toHaveLength(1);
    expect(provider.last.messages[0].content).toBe("My password is [gone]");
    expect(provider.record).not.toContain("hunter2");
  });

  test("nor when it is asked again with the filter off", async () => {
    await world.filter("f", cleanLast);
    const { chat_id } = await world.user.chat("My password is hunter2");
    await world.admin.call(`${FUNCTIONS}/id/f/toggle`, {});
    await world.user.chat(undefined, { chat_id });
    expect(provider.last.messages).toEqual([{ role: "user", content: "My password is [gone]" }]);
  });

  test.each(["outlet", "stream"])("nor when a filter's %s has put it back into the reply", async (hook) => {
    const restore =
      hook === "stream"
        ? `...replaceInStream("[gone]", "hunter2")`
        : `outlet(body) { mapText(body.messages.at(-1), (text) => text.replace("[gone]", "hunter2")); }`;
    await world.filter("a", cleanLast);
    await world.filter("b", ts(restore));
    provider.replies("So it is [gone].");
    const { chat_id, reply } = await world.user.chat("My password is hunter2");
    expect(reply.text).toBe("So it is hunter2.");
    await world.user.chat("Go on", { chat_id });
    expect(provider.last.messages[1].content).toBe("So it is [gone].");
    expect(provider.record).not.toContain("hunter2");
  });

  test("a message that an inlet removed whole stays out", async () => {
    await world.filter(
      "f",
      ts(`inlet(body) { if (body.messages.at(-1).content === "hunter2") body.messages.pop(); }`),
    );
    const { chat_id } = await world.user.chat("One");
    for (const text of ["hunter2", "Three"]) await world.user.chat(text, { chat_id });
    expect(
      provider.last.messages.filter(({ role }) => role === "user").map(({ content }) => content),
    ).toEqual(["One", "Three"]);
  });

  test("what a request hook emits for the title is not added to the reply", async () => {
    await world.filter(
      "f",
      ts(`async request(body, ctx) { await ctx.emit({ type: "message", data: { content: "! " } }); }`),
    );
    const { chat_id } = await world.user.chat("Hi");
    const read = () => world.user.call(`/api/v1/chats/${chat_id}`);
    await expect.poll(async () => (await read()).title).toBe("A generated title");
    expect((await read()).messages[1].parts).toEqual([{ type: "text", text: "! Hello there" }]);
  });

  test("a refused message never enters history", async () => {
    await world.filter(
      "f",
      ts(
        `inlet(body) { if (body.messages.at(-1).content.includes("hunter2")) throw new Error("No secrets."); }`,
      ),
      { name: "Guard" },
    );
    const { chat_id } = await world.user.chat("hunter2");
    const { messages } = await world.user.call(`/api/v1/chats/${chat_id}`);
    expect(messages[1].error).toEqual({
      code: "filter_refused",
      message: "No secrets.",
      filter: { id: "f", name: "Guard" },
    });
    await world.user.chat("Sorry", { chat_id });
    await expect.poll(() => provider.calls.length).toBe(2);
    expect(provider.record).not.toContain("hunter2");
  });

  test("what an inlet or an outlet adds is not added twice", async () => {
    const inlet = `inlet(body) { for (const m of body.messages) if (m.role === "user") m.content += "!"; }`;
    await world.filter(
      "f",
      ts(
        `${inlet}, outlet(body) { for (const m of body.messages) if (m.role === "assistant") m.content = "*" + m.content; }`,
      ),
    );
    const { chat_id } = await world.user.chat("One");
    const { chat } = await world.user.chat("Two", { chat_id });
    expect(provider.last.messages.map(({ content }) => content)).toEqual(["One!", "*Hello there", "Two!"]);
    expect(chat.messages.map(({ parts }) => parts[0].text)).toEqual([
      "One",
      "*Hello there",
      "Two",
      "*Hello there",
    ]);
  });

  test("a title is made on the final model, through the request hooks alone", async () => {
    const hooks = `inlet(body) { console.log("inlet"); body.model = "beta"; },
      request(body, ctx) { console.log("request", ctx.task); body.task = ctx.task; },
      outlet() { console.log("outlet"); }`;
    await world.filter("f", ts(hooks));
    expect((await world.user.chat("Hi")).reply).toMatchObject({ model: "alpha", routedTo: "beta" });
    await expect
      .poll(() => provider.calls.at(-1)?.body)
      .toMatchObject({ model: "beta", task: "title_generation" });
    await expect
      .poll(() => world.log("f"))
      .toEqual(["inlet", "request undefined", "outlet", "request title_generation"]);
  });
});

test.each([{ n: 2 }, { logprobs: true }])(
  "%j is refused only where a filter checks the reply",
  async (option) => {
    await world.filter("logs", loggingOutlet);
    expect((await world.user.complete(option)).status).toBe(200);
    for (const source of [redactStream, redactOutlet]) {
      await world.filter("f", source);
      expect((await world.user.complete(option)).error.code).toBe("unsupported_with_filters");
      await world.admin.delete(`${FUNCTIONS}/id/f/delete`);
    }
  },
);

describe.each([
  ["stream", redactStream],
  ["outlet", redactOutlet],
])("text from an event passes a %s hook", (_, guard) => {
  test.each(["message", "replace", "chat:completion"])("%s, from an inlet", async (type) => {
    await world.filter(
      "a",
      ts(`async inlet(body, ctx) { await ctx.emit({ type: "${type}", data: { content: "hunter2! " } }); }`),
    );
    await world.filter("b", guard);
    const chat = await world.user.chat("Hi");
    expect(chat.reply.text).toBe("[gone]! Hello there");
    expect(chat.raw).not.toContain("hunter2");
  });
});

describe("text that a stream hook held back is discarded", () => {
  test.each(["Stop", "an error", "a cut-off"])(
    "after %s, and the outlet has a fresh signal",
    async (ending) => {
      await world.filter(
        "f",
        ts(
          `...replaceInStream(/hunter\\d/, "[gone]"), outlet(body, ctx) { console.log("aborted:", ctx.signal.aborted); }`,
        ),
      );
      const next = provider.next();
      const chat = await world.user.send("Hi");
      const call = (await next).say("It is hunte");
      await chat.until(({ reply }) => reply?.text);
      if (ending === "Stop") await world.user.call(`/api/v1/chats/${chat.chat_id}/stop`, {});
      else if (ending === "an error") call.event({ error: { message: "Overloaded" } });
      else call.response.destroy();
      await chat.until(({ reply }) => reply.state !== "streaming");
      expect(chat.reply).toMatchObject({ text: "It is ", state: ending === "Stop" ? "stopped" : "failed" });
      await expect.poll(() => world.log("f")).toEqual(["aborted: false"]);
    },
  );
});

test("a new custom model starts with its base's filters", async () => {
  await world.filter("f", cleanLast, { global: false });
  await world.model("alpha", { meta: { filterIds: ["f"] } });
  await world.admin.call("/api/v1/models/create", {
    id: "custom",
    name: "Custom",
    base_model_id: "alpha",
    meta: {},
  });
  await world.user.complete({ model: "custom", messages: [{ role: "user", content: "hunter2" }] });
  expect(provider.last.messages[0].content).toBe("[gone]");
});

test("ctx.complete passes the other filters' request hooks", async () => {
  const call = `ctx.complete({ model: "beta", messages: [{ role: "user", content: "hunter2" }] })`;
  await world.filter(
    "a",
    ts(
      `async inlet(body, ctx) { body.heard = (await ${call}).choices[0].message.content; }, request(body) { body.a = true; }`,
    ),
  );
  await world.filter(
    "b",
    ts(`request(body) { mapText(body.messages, (text) => text.replace("hunter2", "[gone]")); }`),
  );
  await world.user.complete();
  expect(provider.bodies[0]).toEqual({
    model: "beta",
    stream: false,
    messages: [{ role: "user", content: "[gone]" }],
  });
  expect(provider.last).toMatchObject({ heard: "Hello there", a: true });
});

test("a message is not sent without a filter that the user selected and that has gone", async () => {
  await world.filter("f", ts("toggle: true"), { active: false });
  const answer = await world.user.try("/api/v1/chats/send", {
    model: "alpha",
    content: "Hi",
    filter_ids: ["f"],
  });
  expect(answer).toMatchObject({ status: 409, error: { code: "filter_gone" } });
});

test.each([
  redactStream,
  ts(`outlet(body) { mapText(body.messages, (text) => text.replace("hunter2", "[gone]")); }`),
])("the tool calls that an API caller gets pass a reply's filter", async (source) => {
  await world.filter("f", source);
  provider.script = (call) => call.calls(["send", { text: "hunter2" }]);
  const { choices } = await world.user.complete();
  expect(choices[0].message.tool_calls[0].function.arguments).toBe('{"text":"[gone]"}');
  expect((await world.user.streamed()).raw).not.toContain("hunter2");
});

test("a chunk that a skipped filter failed on still passes the later filters", async () => {
  await world.filter("a", ts(`stream() { throw new Error("No."); }`), { meta: { on_error: "skip" } });
  await world.filter(
    "b",
    ts(`stream(event) { const { delta } = event.choices[0]; delta.content &&= "[gone]"; return event; }`),
  );
  const next = provider.next();
  const streaming = world.user.stream();
  const call = (await next).say("hunter2");
  const events = await (await streaming).until(({ text }) => text);
  call.end();
  expect(events.text).toBe("[gone]");
});
