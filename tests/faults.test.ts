import { execSync } from "node:child_process";
import { once } from "node:events";
import { realpathSync } from "node:fs";
import { request } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { afterEach, expect, test } from "vitest";
import { contentOf } from "../lib/chats/message";
import { descendantsOf, isRunning } from "./support/processes";
import { py, ts, World } from "./support/world";

let world: World;
afterEach(() => world.stop());

test("killed twenty times in a reply, it keeps each message and all but the last two seconds", {
  timeout: 600_000,
}, async () => {
  world = await new World().start();
  const { server, provider, user } = world;
  await world.filter("hold", ts("outlet() {}"), { global: false, meta: { reply: "hold" } });
  await world.model("beta", { meta: { filterIds: ["hold"] } });
  const { chat_id } = await user.chat("Start");

  for (let round = 0; round < 20; round++) {
    const held = round % 5 === 4;
    const next = provider.next();
    const events = await user.send(`Message ${round}`, { chat_id, model: held ? "beta" : "alpha" });
    const call = await next;
    const shown: [number, string][] = [];
    for (
      const end = Date.now() + (held ? 1500 : ((round * 7) % 10) * 300);
      Date.now() < end;
      await sleep(50)
    ) {
      call.say(`${shown.length} `);
      shown.push([Date.now(), events.reply?.text ?? ""]);
    }
    const due = shown.findLast(([at]) => at < Date.now() - 2000)?.[1] ?? "";
    await server.stop("SIGKILL");
    await server.start();

    const { messages } = await user.call(`/api/v1/chats/${chat_id}`);
    const questions = messages.filter(({ role }) => role === "user").map(contentOf);
    expect(questions).toEqual(["Start", ...Array.from({ length: round + 1 }, (_, i) => `Message ${i}`)]);
    const text = contentOf(messages.at(-1));
    expect([messages.at(-1).state, held ? text : text.slice(0, due.length)]).toEqual(["interrupted", due]);
  }
});

test("on SIGTERM, turns get their time to finish, and no process is left", async () => {
  world = await new World().start({ SHUTDOWN_SECONDS: "3" });
  const { server, provider, user } = world;
  await world.filter("a", ts("inlet() {}"));
  await world.filter("b", py("def inlet(self, body): return body"));
  const begin = async () => {
    const next = provider.next();
    const { chat_id } = await user.send("Hi");
    return { chat_id, call: (await next).say("So far") };
  };
  const turns = [await begin(), await begin()];
  const processes = descendantsOf(server.process.pid);
  expect(processes.length).toBeGreaterThanOrEqual(2);

  const stopped = server.stop();
  await expect
    .poll(() =>
      user.try("/health").then(
        ({ status }) => status,
        () => 503,
      ),
    )
    .toBe(503);
  turns[0].call.say(", and the end").end();
  await stopped;
  expect(server.process.exitCode).toBe(0);
  await expect.poll(() => processes.filter(isRunning)).toEqual([]);

  await server.start();
  const replies = await Promise.all(
    turns.map(async ({ chat_id }) => (await user.call(`/api/v1/chats/${chat_id}`)).messages[1]),
  );
  expect(replies.map((reply) => [contentOf(reply), reply.error?.code])).toEqual([
    ["So far, and the end", undefined],
    ["So far", "shutting_down"],
  ]);
});

test("SIGTERM to npm start leaves no process either", async () => {
  const npm = realpathSync(execSync("command -v npm").toString().trim());
  world = await new World().start({}, { cwd: ".", args: [npm, "start"] });
  await world.filter("a", ts("inlet() {}"));
  const processes = descendantsOf(world.server.process.pid);
  expect(processes.length).toBeGreaterThanOrEqual(2);
  await world.server.stop();
  await expect.poll(() => processes.filter(isRunning)).toEqual([]);
});

test("it goes on, and can be stopped, when nobody reads its log", async () => {
  world = await new World().start();
  const { server, user } = world;
  for (const output of [server.process.stdout, server.process.stderr]) output.destroy();
  for (let i = 0; i < 3; i++, await sleep(200)) expect((await user.complete()).status).toBe(200);
  await server.stop();
  expect(server.process.exitCode).toBe(0);
});

test("a provider's 429 is passed on, and a call that has had output is not made again", async () => {
  world = await new World().start();
  const { provider, user } = world;
  provider.rounds((call) => call.json(429, { error: { message: "Slow down." } }));
  expect(await user.complete()).toMatchObject({ status: 429, detail: expect.stringContaining("Slow down.") });

  const next = provider.next();
  const streaming = user.stream();
  const call = (await next).say("Half");
  const events = await (await streaming).until(({ text }) => text);
  call.response.destroy();
  await events.ended;
  expect([events.text, events.events.at(-1).error.code, provider.calls.length]).toEqual([
    "Half",
    "provider_cut_off",
    2,
  ]);
});

test("a caller who stops reading stops the provider, and gets all of it later", async () => {
  world = await new World().start();
  await world.filter("f", ts("stream: (event) => event"));
  const next = world.provider.next();
  const headers = { authorization: `Bearer ${world.user.token}` };
  const sent = request(`${world.server.url}/v1/chat/completions`, { method: "POST", headers });
  sent.end(JSON.stringify({ model: "alpha", stream: true, messages: [{ role: "user", content: "Hi" }] }));
  const answered = once(sent, "response");
  const call = await next;
  const MOST = 1000;
  let pieces = 0;
  for (let taken = true; taken && pieces < MOST; pieces++) {
    call.say("x".repeat(100_000));
    taken = await Promise.race([once(call.response, "drain").then(() => true), sleep(2000, false)]);
  }
  expect(pieces).toBeLessThan(MOST / 2);
  call.end();
  const [response] = await answered;
  expect(
    Buffer.concat(await response.toArray())
      .toString()
      .match(/x{100000}/g),
  ).toHaveLength(pieces);
});
