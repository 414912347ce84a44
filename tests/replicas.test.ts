import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { Client, PASSWORD } from "./support/client";
import { Relay } from "./support/relay";
import { createStorage, Server } from "./support/server";
import { FUNCTIONS, ts, tsTools, World } from "./support/world";

describe.runIf(process.env.TEST_DATABASE_URL)("two processes on one database", () => {
  const world = new World();
  const { provider } = world;
  let relay: Relay;
  let second: Server;
  /** The same account, through the second process. */
  const other = ({ token }: { token: string }) => new Client(second.url, token);
  const beside = (name: string, env = {}) =>
    new Server({ ...world.server.env, DATA_DIR: join(world.server.env.DATA_DIR, name), ...env });

  beforeAll(async () => {
    await world.start({ AUTH_SECRET: "shared" });
    relay = await new Relay(world.server.env.DATABASE_URL).open();
    second = await beside("second", { DATABASE_URL: relay.url }).start();
  });
  afterEach(() => world.reset());
  afterAll(async () => {
    await second.stop();
    relay.close();
    await world.stop();
  });

  test.each([false, true])(
    "changes apply on the other within a second (connection dropped: %s)",
    async (drop) => {
      const person = await world.addUser(`person-${drop}`);
      const { api_key } = await person.call("/api/v1/auths/api_key", {});
      const applies = async (
        change: () => Promise<unknown>,
        read: () => Promise<unknown>,
        expected: unknown,
      ) => {
        expect(await read()).not.toEqual(expected);
        if (drop) relay.close();
        await change();
        if (drop) await relay.open();
        await expect.poll(read, { timeout: 1000 }).toEqual(expected);
      };
      const said = async () => (await other(person).complete()).detail;
      const status = (token: string) => async () => (await other({ token }).complete()).status;
      const active = async () => (await other(world.admin).try(`${FUNCTIONS}/id/f`)).is_active;
      const source = ts(
        `valves: z.object({ word: z.string().default("One") }), inlet(_, { valves }) { throw new Error(valves.word); }`,
      );
      await world.filter("f", source, { active: false });
      await expect.poll(active).toBe(false);

      await applies(() => world.admin.call(`${FUNCTIONS}/id/f/toggle`, {}), active, true);
      expect(await said()).toBe("One");
      await applies(() => world.admin.call(`${FUNCTIONS}/id/f/valves/update`, { word: "Two" }), said, "Two");
      await applies(() => person.delete("/api/v1/auths/api_key"), status(api_key), 401);
      await applies(
        () => world.admin.call(`/api/v1/users/${person.id}/update`, { role: "pending" }),
        status(person.token),
        403,
      );
    },
  );

  test.each([false, true])(
    "a reply is followed and stopped through the other (temporary: %s)",
    async (temporary) => {
      const next = provider.next();
      const here = await world.user.send("Hi", { temporary });
      const { chat_id } = here;
      const call = (await next).say("One", "字".repeat(20_000));
      await here.until(({ reply }) => reply?.text.length > 20_000);

      const there = await other(world.user).events(`/api/v1/chats/${chat_id}/events`);
      expect((await there.until(({ reply }) => reply?.text.length > 20_000)).reply).toEqual(here.reply);
      expect(
        (await other(world.user).try("/api/v1/chats/send", { chat_id, model: "alpha", content: "Too soon" }))
          .status,
      ).toBe(409);
      call.say("two");
      await there.until(({ reply }) => reply.text.endsWith("two"));
      await other(world.user).call(`/api/v1/chats/${chat_id}/stop`, {});
      await call.closed;
      for (const one of [here, there]) await one.until(({ reply }) => reply.state === "stopped");
      expect(there.reply).toEqual(here.reply);

      await other(world.user).chat("Again", { chat_id });
      await here.until(({ reply }) => reply.text === "Hello there");
      expect(provider.last.messages).toHaveLength(3);
      for (const one of [here, there]) one.close();
    },
  );

  test.each([false, true])(
    "a temporary chat that is deleted is gone from both (connection dropped: %s)",
    async (drop) => {
      const { chat_id } = await world.user.chat("Hi", { temporary: true });
      const path = `/api/v1/chats/${chat_id}`;
      const statusOn = async (client: Client) => (await client.try(path)).status;
      await expect.poll(() => statusOn(other(world.user))).toBe(200);
      if (drop) relay.close();
      await world.user.delete(path);
      if (drop) await relay.open();
      await expect.poll(() => statusOn(other(world.user))).toBe(404);

      // Once the first has heard of this, it has also heard all that the second had to tell it before.
      const later = await other(world.user).chat("Hi", { temporary: true });
      await expect
        .poll(async () => (await world.user.try(`/api/v1/chats/${later.chat_id}`)).status)
        .toBe(200);
      expect(await statusOn(world.user)).toBe(404);
    },
  );

  test("a question is answered, and a call approved, through the other", async () => {
    await world.filter(
      "asks",
      ts(
        `async inlet(body, ctx) { body.answer = await ctx.ask({ type: "input", data: { title: "Name?" } }); }`,
      ),
    );
    await world.toolkit(
      "t",
      tsTools(`act: { description: "Acts.", needsApproval: true, execute: () => "acted" }`),
    );
    provider.rounds((call) => call.calls(["act", {}]));
    const { chat_id } = await world.user.call("/api/v1/chats/send", {
      model: "alpha",
      content: "Hi",
      tool_ids: ["t"],
    });
    const there = await other(world.user).events(`/api/v1/chats/${chat_id}/events`);
    for (const [type, value] of [
      ["input", "typed"],
      ["approval", true],
    ]) {
      const { chat } = await there.until(({ chat }) => chat?.questions[0]?.type === type);
      await other(world.user).call(`/api/v1/chats/${chat_id}/answer`, { id: chat.questions[0].id, value });
    }
    await there.until(({ reply }) => reply.state === "done");
    there.close();
    expect([provider.last.answer, provider.results]).toEqual(["typed", ["acted"]]);
  });

  test("of two messages sent to a chat at once, never both are taken", async () => {
    const { chat_id } = await world.user.chat("Hi");
    provider.script = () => {};
    const send = (client: Client) =>
      client.try("/api/v1/chats/send", { chat_id, model: "alpha", content: "Both" });
    const answers = await Promise.all([world.user, other(world.user)].map(send));
    expect(answers.map(({ status }) => status)).toContain(409);
    await world.user.call(`/api/v1/chats/${chat_id}/stop`, {});
  });

  test("rate_limit counts exactly, and an outlet runs once", async () => {
    await world.filter("limit", readFileSync("filters/rate_limit.ts", "utf8"), {
      valves: { requests_per_minute: 10 },
    });
    await world.filter("mark", ts(`outlet(body) { body.messages.at(-1).content += "!"; }`));
    await expect
      .poll(async () => (await other(world.admin).try(`${FUNCTIONS}/id/mark`)).is_active)
      .toBe(true);
    const answers = await Promise.all(
      Array.from({ length: 30 }, (_, i) => (i % 2 ? world.user : other(world.user)).complete()),
    );
    expect(answers.filter(({ status }) => status === 200)).toHaveLength(10);

    const { text } = await world.admin.complete();
    const body = { model: "alpha", messages: [{ role: "assistant", content: text }] };
    expect((await other(world.admin).call("/api/chat/completed", body)).messages[0].content).toBe(
      "Hello there!",
    );
  });

  test("while the database is away requests say so, and a reply that ends meanwhile is saved", async () => {
    const next = provider.next();
    const there = await other(world.user).send("Hi");
    const call = (await next).say("Before");
    await there.until(({ reply }) => reply?.text);
    relay.close();
    call.say(" and after").end();
    for (const path of ["/health", "/api/v1/chats"])
      expect(await other(world.user).try(path)).toMatchObject({
        status: 503,
        error: { code: "database_unavailable" },
      });
    await relay.open();
    await expect
      .poll(async () => (await world.user.call(`/api/v1/chats/${there.chat_id}`)).messages[1])
      .toMatchObject({ state: "done", parts: [{ text: "Before and after" }] });
    there.close();
  });

  test("when a process is killed, those who follow its reply see it interrupted", async () => {
    const next = provider.next();
    const { chat_id } = await other(world.user).send("Hi");
    await next;
    const here = await world.user.events(`/api/v1/chats/${chat_id}/events`);
    await here.until(({ reply }) => reply?.state === "streaming");
    await second.stop("SIGKILL");
    await here.until(({ reply }) => reply.state === "interrupted");
    here.close();
    expect((await world.user.chat("Again", { chat_id })).reply.state).toBe("done");
    await second.start();
  });

  test("one that starts during a reply can follow it", async () => {
    await second.stop();
    const next = provider.next();
    const here = await world.user.send("Hi");
    const call = (await next).say("One");
    await second.start();
    const there = await other(world.user).events(`/api/v1/chats/${here.chat_id}/events`);
    await there.until(({ reply }) => reply?.state === "streaming");
    call.say(" two").end();
    expect((await there.until(({ reply }) => reply.state === "done")).reply.text).toBe("One two");
    for (const one of [here, there]) one.close();
  });

  test("one with another secret refuses to start", async () => {
    for (const AUTH_SECRET of ["", "another"])
      await expect(beside("third", { AUTH_SECRET }).start()).rejects.toThrow(
        "Set AUTH_SECRET to the same value",
      );
  });

  test("both can start and migrate at once, and a generated secret is no stand-in for theirs", async () => {
    const { env, remove } = await createStorage();
    onTestFinished(remove);
    const at = (name: string, AUTH_SECRET: string) =>
      new Server({ ...env, DATA_DIR: join(env.DATA_DIR, name), AUTH_SECRET });
    const both = await Promise.all(["a", "b"].map((name) => at(name, "shared").start()));
    for (const { url } of both) expect(await new Client(url).call("/health")).toEqual({ status: true });
    const { token } = await new Client(both[0].url).call("/api/v1/auths/signup", {
      name: "Admin",
      email: "admin@example.com",
      password: PASSWORD,
    });
    await new Client(both[1].url, token).call("/api/v1/connections", { name: "A", url: provider.url });
    await Promise.all(both.map((one) => one.stop()));
    await expect(at("c", "").start()).rejects.toThrow("set up with another secret");
  });
});
