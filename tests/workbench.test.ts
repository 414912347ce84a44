import { execSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { TEMPLATES } from "../components/admin/functions/templates";
import { resultOf } from "../lib/workbench/result";
import { sharedWorld } from "./support/shared-world";
import { FUNCTIONS, LANGUAGES, py, pyTools, ts, tsTools } from "./support/world";

const world = sharedWorld();
const messages = [{ role: "user", content: "my secret" }];
const attempt = (content: string, sample = {}, id = "draft") =>
  world.admin.try("/api/v1/workbench/try", {
    draft: { id, name: "Draft", content },
    sample: { messages, ...sample },
  });
const summary = ({ steps }) => steps.map(({ fn, kind, name, outcome }) => `${fn ?? kind} ${name} ${outcome}`);

const BUSY = {
  typescript:
    ts(`async inlet(body, ctx) { console.log("seen"); await ctx.emit({ type: "status", data: 1 }); body.messages[0].content += await ctx.store.increment("n"); },
    stream(event) { const { delta } = event.choices[0]; if (delta.content) delta.content += "|"; return event; }, outlet() {}`),
  python: py(`
    async def inlet(self, body, __store__, __event_emitter__):
        print("seen")
        await __event_emitter__({"type": "status", "data": 1})
        body["messages"][0]["content"] += str(await __store__.increment("n"))
    def stream(self, event):
        delta = event["choices"][0]["delta"]
        if delta.get("content"): delta["content"] += "|"
        return event
    def outlet(self, body): return body`),
};

describe("Try it", () => {
  test.each(Object.entries(BUSY))(
    "shows what a draft does in %s, and leaves live traffic alone",
    async (_, content) => {
      await world.filter("counter", content);
      await world.user.complete("n");
      const tried = await attempt(content, { responder: "typed", reply: "abcde", chunk_size: 2 }, "counter");
      expect(summary(tried.trace)).toEqual([
        "counter inlet changed",
        "round echo done",
        "counter stream changed",
        "counter outlet unchanged",
      ]);
      expect(tried.trace.steps[0].after).toContain("my secret1");
      expect(tried).toMatchObject({
        output: "ab|cd|e|",
        events: [{ type: "status" }],
        log: [{ text: "seen" }],
      });

      await world.user.complete("n");
      expect(world.provider.bodies.map((body) => body.messages[0].content)).toEqual(["n1", "n2"]);
      await expect.poll(() => world.log("counter")).toEqual(["seen", "seen"]);
      expect((await world.admin.call(`${FUNCTIONS}/id/counter`)).health.calls).toBe(6);
    },
  );

  test("in a model's chain it runs copies of the others, and leaves nothing behind", async () => {
    await world.filter("counter", BUSY.typescript, { global: false });
    await world.model("alpha", { meta: { filterIds: ["counter"] } });
    await world.user.complete("n");
    const children = () => execSync(`pgrep -P ${world.server.process.pid}`).toString();
    const before = children();
    const draft = ts(
      `toggle: true, valves: z.object({ priority: z.number().default(0), word: z.string() }), inlet(body, ctx) { body.messages[0].content = ctx.valves.word; }`,
    );
    const sample = { model: "alpha", responder: "model", valves: { word: "w", priority: -1 } };
    expect((await attempt(draft, { ...sample, chain: true })).output).toBe("Hello| there|");
    expect((await attempt(draft, sample)).output).toBe("Hello there");
    await world.user.complete("n");
    expect(world.provider.bodies.map((body) => body.messages[0].content)).toEqual(["n1", "w1", "w", "n2"]);
    await expect.poll(children).toBe(before);
    expect(readdirSync(`${world.server.env.DATA_DIR}/functions`)).toEqual(["counter"]);
  });

  test("a fault has its line", async () => {
    expect((await attempt(ts("inlet( {"))).error).toMatchObject({ code: "invalid_source", line: 4 });
    const { trace } = await attempt(py(`\n    def stream(self, event):\n        return event["nothing"]`));
    expect(trace.steps.at(-1)).toMatchObject({
      outcome: "failed",
      problem: { line: 6, kind: "KeyError", message: "'nothing'" },
    });
  });

  test.each([
    tsTools(
      `twice: { description: "x", inputSchema: z.object({ n: z.number() }), execute: ({ n }) => n * 2 }`,
    ),
    pyTools(`\n    def twice(self, n: int):\n        return n * 2`),
  ])("a tool runs on sample arguments", async (content) => {
    expect((await attempt(content, { tool: "twice", arguments: '{"n": 21}' })).output).toBe("42");
    expect(summary((await attempt(content, { arguments: "{}" })).trace)).toEqual(["draft twice failed"]);
  });

  test.each(LANGUAGES)("a new filter and a new toolkit work as they begin, in %s", async (language) => {
    const { trace } = await attempt(TEMPLATES.filter[language]);
    expect(trace.steps[0].after).toContain("Answer briefly.");
    const sample = { tool: "count_words", arguments: '{"text": " one  two\\nthree "}' };
    expect((await attempt(TEMPLATES.tool[language], sample)).output).toBe("3");
  });

  test("the compiler's findings come with their lines, and nothing is run", async () => {
    const check = (content: string) => world.admin.call("/api/v1/workbench/check", { content });
    const source = (name: string) =>
      ts(
        `valves: z.object({ size: z.number() }),\ninlet(body, ctx) { body.n = ctx.valves.${name}; process.exit(1); }`,
      );
    expect(await check(source("size"))).toEqual([]);
    expect(await check(source("sise"))).toMatchObject([
      { line: 4, fatal: false, message: expect.stringContaining("sise") },
    ]);
    expect((await check(ts("inlet( {")))[0].fatal).toBe(true);
  });
});

test("cases are run on the saved code", async () => {
  const source = (word: string) =>
    ts(`inlet(body) { mapText(body.messages, (text) => text.replace("secret", "${word}")); }`);
  const path = `${FUNCTIONS}/id/mask`;
  await world.filter("mask", source("x"));
  const cases = [];
  for (const sample of [{ messages }, { messages: [{ role: "user", content: "plain" }] }])
    cases.push(
      await world.admin.call(`${path}/cases`, {
        name: "c",
        sample,
        expected: resultOf(await attempt(source("x"), sample, "mask")),
      }),
    );
  async function same() {
    const results = await world.admin.call(`${path}/cases/run`, {});
    return cases.map(({ id, expected }) => results[id] === expected);
  }
  expect(await same()).toEqual([true, true]);
  await world.admin.call(`${path}/update`, { name: "mask", content: source("y") });
  expect(await same()).toEqual([false, true]);
});

test("a rollback keeps valves and models, and of two saves at once one is refused", async () => {
  const source = (n: number) =>
    ts(
      `valves: z.object({ word: z.string().default("") }), inlet(body, ctx) { body.seen = ctx.valves.word + ${n}; }`,
    );
  const path = `${FUNCTIONS}/id/f`;
  const other = await world.addUser("second", "admin");
  const { version } = await world.filter("f", source(1), { global: false, valves: { word: "kept" } });
  await world.model("alpha", { meta: { filterIds: ["f"] } });
  const save = (n: number) =>
    other.try(`${path}/update`, { name: "f", content: source(n), meta: { timeout: 5 }, if_version: version });
  expect((await Promise.all([save(2), save(3)])).map(({ status }) => status).sort()).toEqual([200, 409]);

  expect((await world.admin.call(`${path}/rollback`, { number: 1 })).meta.timeout).toBeUndefined();
  await world.user.complete();
  expect(world.provider.last.seen).toBe("kept1");
  expect(
    (await world.admin.call(`${path}/revisions`)).map(({ number, author }) => `${number} ${author}`),
  ).toEqual(["3 Admin", "2 second", "1 Admin"]);
  expect((await world.admin.call(`${path}/revisions?number=1`)).content).toBe(source(1));
});

describe("traces", () => {
  const traceOf = (id: string | number, client = world.admin) => client.try(`/api/v1/traces/${id}`);
  const latest = async (query = "") => (await world.admin.call(`/api/v1/traces${query}`))[0];

  test("an admin's own turn has each step with its text, and why other filters did not run", async () => {
    await world.filter(
      "mask",
      ts(`inlet(body) { body.messages[0].content = "my x"; }, ...replaceInStream("Hello!", "Hi")`),
    );
    await world.filter("off", ts("inlet() {}"), { active: false });
    await world.filter("elsewhere", ts("inlet() {}"), { global: false });
    await world.filter("optional", ts("toggle: true, inlet() {}"));
    await world.toolkit("kit", tsTools(`ping: { description: "x", execute: () => "pong" }`));
    world.provider.rounds((call) => call.calls(["ping", {}]));
    const file = await world.admin.upload("a.txt", "Notes");
    const { reply, chat_id } = await world.admin.chat("my secret", {
      tool_ids: ["kit"],
      attachments: [file.id],
    });
    await expect.poll(async () => (await latest())?.source).toBe("chat");
    await world.admin.call(`${FUNCTIONS}/id/off/toggle`, {});

    const trace = await traceOf(reply.id);
    const round = ["round alpha done", "mask stream unchanged"];
    expect(summary(trace)).toEqual([
      "mask inlet changed",
      "retrieval  changed",
      ...round,
      "kit ping done",
      ...round,
      "round alpha done",
    ]);
    expect(JSON.parse(trace.steps[5].before)).toEqual(world.provider.last);
    expect(trace.input.messages).toEqual(messages);
    expect(trace.absent.map(({ id, reason }) => `${id} ${reason}`)).toEqual([
      "elsewhere notAttached",
      "off inactive",
      "optional notSelected",
    ]);

    const seenByOther = await traceOf(reply.id, await world.addUser("third", "admin"));
    expect(summary(seenByOther)).toEqual(summary(trace));
    expect(JSON.stringify(seenByOther)).not.toMatch(/secret|my x|Notes|Hello|pong/);
    expect((await traceOf(reply.id, world.user)).status).toBe(403);
    await world.admin.delete(`/api/v1/chats/${chat_id}`);
    expect((await traceOf(reply.id)).status).toBe(404);
  });

  test("an API call's has outcomes and no text, and a temporary chat has none", async () => {
    await world.filter("a", ts(`inlet(body) { JSON.parse(body.messages[0].content); }`), {
      meta: { on_error: "skip" },
    });
    await world.filter("b", ts(`inlet(body) { throw new Error("No " + body.messages[0].content); }`));
    await world.filter("c", ts("inlet() {}"));
    await world.admin.complete("secret");
    const listed = await latest("?source=api&problems=true");
    expect(listed).toMatchObject({ user: "Admin", model: "alpha", outcome: "refused" });
    const trace = await traceOf(listed.id);
    expect(summary(trace)).toEqual(["a inlet failed", "b inlet refused"]);
    expect(trace).toMatchObject({
      absent: [{ id: "c", reason: "notCalled" }],
      steps: [{ problem: { kind: "SyntaxError", line: 3 } }, {}],
    });
    expect(JSON.stringify(trace)).not.toContain("secret");
    await world.admin.chat("secret", { temporary: true });
    expect(await latest()).toEqual(listed);
  });

  test("a call that only runs outlets has one too", async () => {
    await world.filter("sign", ts(`outlet(body) { body.messages.at(-1).content += "!"; }`));
    await world.user.call("/api/chat/completed", {
      model: "alpha",
      messages: [{ role: "assistant", content: "Hi" }],
    });
    expect(summary(await traceOf((await latest()).id))).toEqual(["sign outlet changed"]);
  });

  test("they expire", async () => {
    await world.user.complete();
    await world.server.stop();
    await world.server.start();
    expect(await latest()).toMatchObject({ user: "user" });
    await world.server.stop();
    world.server.env.TRACE_DAYS = "0.000001";
    await world.server.start();
    await expect.poll(latest).toBeUndefined();
  });
});

test("health counts calls, errors and restarts", async () => {
  await world.filter(
    "f",
    ts(
      `async inlet(body) { if (body.die) process.exit(1); if (body.refuse) throw new Error("No."); await new Promise((done) => setTimeout(done, 20)); }`,
    ),
  );
  for (const body of [{}, { die: true }, { refuse: true }, {}, {}]) await world.user.complete(body);
  const { health } = await world.admin.call(`${FUNCTIONS}/id/f`);
  expect(health).toMatchObject({ calls: 5, errors: 1, restarts: 1 });
  expect(health.median_ms).toBeGreaterThanOrEqual(19);
  expect(health.p95_ms).toBeGreaterThanOrEqual(health.median_ms);
});
