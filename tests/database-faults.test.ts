import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { afterEach, expect, onTestFinished, test } from "vitest";
import { contentOf } from "../lib/chats/message";
import { Client } from "./support/client";
import { Cluster } from "./support/cluster";
import { Disk } from "./support/disk";
import { Server } from "./support/server";
import { FUNCTIONS, ts, World } from "./support/world";

let world: World;
afterEach(() => world.stop());

const TWO_TURNS = ["Before", "Hello there", "After", "Hello there"];

async function upload(megabytes: number) {
  return (await world.user.upload("a.bin", randomBytes(megabytes * 1e6), "?process=false")).detail ?? "saved";
}

test.runIf(Cluster.possible).each(["fast", "immediate"] as const)(
  "two processes outlast a restart of PostgreSQL (%s), with a reply under way",
  { timeout: 120_000 },
  async (mode) => {
    const cluster = await new Cluster().create();
    world = await new World().start({ DATABASE_URL: cluster.url, AUTH_SECRET: "shared" });
    const { server, provider, admin, user } = world;
    const second = await new Server({ ...server.env, DATA_DIR: join(server.env.DATA_DIR, "second") }).start();
    onTestFinished(() => second.stop());
    const there = new Client(second.url, user.token);
    await world.filter("no", ts(`inlet() { throw new Error("No."); }`), { active: false });

    const next = provider.next();
    const events = await user.send("Hi");
    const { chat_id } = events;
    const call = (await next).say("Before");
    await events.until(({ reply }) => reply?.text);

    await cluster.stop(mode);
    call.say(" and after").end();
    const away = { status: 503, error: { code: "database_unavailable" } };
    for (const client of [user, there]) {
      expect(await client.try("/health")).toMatchObject(away);
      expect(await client.try("/api/v1/chats/send", { model: "alpha", content: "Lost?" })).toMatchObject(
        away,
      );
    }

    await cluster.start();
    await events.until(({ reply }) => reply.state === "done");
    events.close();
    await expect
      .poll(async () => (await there.try(`/api/v1/chats/${chat_id}`)).messages?.[1])
      .toMatchObject({ state: "done", parts: [{ text: "Before and after" }] });
    expect((await there.chat("Again", { chat_id })).reply.text).toBe("Hello there");
    expect(await user.call("/api/v1/chats")).toHaveLength(1);

    expect((await there.complete()).status).toBe(200);
    await admin.call(`${FUNCTIONS}/id/no/toggle`, {});
    await expect.poll(async () => (await there.complete()).detail, { timeout: 1000 }).toBe("No.");
  },
);

test.runIf(Cluster.possible)(
  "a server's full disk is named, and nothing is lost once there is room",
  { timeout: 120_000 },
  async () => {
    const cluster = await new Cluster().create();
    world = await new World().start({ DATABASE_URL: cluster.url });
    const { chat_id } = await world.user.chat("Before");

    cluster.disk.fill(0);
    expect(await upload(2)).toContain("disk is full");
    cluster.disk.free();
    expect(await upload(1)).toBe("saved");

    // Without room for its write-ahead log, PostgreSQL stops, and may have to be started again.
    cluster.disk.fill(22);
    expect(await upload(20)).toMatch(/disk is full|database cannot be reached/);
    cluster.disk.free();
    await cluster.stop("immediate").catch(() => {});
    await cluster.start();
    await expect.poll(() => upload(1)).toBe("saved");
    expect((await world.user.chat("After", { chat_id })).chat.messages.map(contentOf)).toEqual(TWO_TURNS);
  },
);

test.runIf(Disk.possible && !process.env.TEST_DATABASE_URL)(
  "the embedded database's full disk is named, and nothing is lost once there is room",
  { timeout: 180_000 },
  async () => {
    const disk = new Disk();
    world = await new World().start({ DATA_DIR: disk.folder });
    const { chat_id } = await world.user.chat("Before");

    // First a table has no room, and then the write-ahead log.
    for (const room of [0, 22]) {
      disk.fill(room);
      expect(await upload(20)).toContain("disk is full");
      disk.free();
      await expect.poll(() => upload(1)).toBe("saved");
    }
    expect((await world.user.chat("After", { chat_id })).chat.messages.map(contentOf)).toEqual(TWO_TURNS);
  },
);
