import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { Client } from "./support/client";
import { sluice } from "./support/command";
import { createStorage, Server } from "./support/server";
import { everything, FIXTURE_SECRET, fill, signIn } from "./support/stored";
import { World } from "./support/world";

const world = new World();
const secret = { AUTH_SECRET: FIXTURE_SECRET };
let file: string;
let stored: object;

// It is made on the embedded database, and restored into whichever the tests run on.
beforeAll(async () => {
  await world.start({ DATABASE_URL: "", ...secret });
  await fill(world);
  await vi.waitUntil(async () => (await world.admin.call("/api/v1/retrieval/embedding")).embedded, 20_000);
  stored = await everything(world.anonymous);
  file = join(world.server.env.DATA_DIR, "backup.gz");
  expect((await sluice(world.server.env, "backup", file)).output).toContain(
    "Another Sluice is already using",
  );
  await world.server.stop();
  expect(await sluice(world.server.env, "backup", file)).toMatchObject({ status: 0 });
  if (!process.env.NEW_FIXTURE) return;
  mkdirSync("tests/fixtures", { recursive: true });
  copyFileSync(file, `tests/fixtures/${process.env.NEW_FIXTURE}.backup.gz`);
  writeFileSync(`tests/fixtures/${process.env.NEW_FIXTURE}.json`, JSON.stringify(stored));
});
afterAll(() => world.stop());

async function newStorage() {
  const { env, remove } = await createStorage();
  onTestFinished(remove);
  return { ...env, ...secret };
}

async function expectRestored(env: Record<string, string>, backup: string, expected: object) {
  expect(await sluice(env, "restore", backup)).toMatchObject({
    status: 0,
    output: expect.stringMatching(/^Restored \d+ rows/),
  });
  const server = await new Server(env).start();
  try {
    const anonymous = new Client(server.url);
    expect(await everything(anonymous)).toMatchObject(expected);
    const [admin, user] = [await signIn(anonymous, "admin"), await signIn(anonymous, "user")];
    const search = await admin.call("/api/v1/retrieval/embedding");
    expect(search.embedded).toBe(search.pgvector ? 1 : 0);
    const [connection] = await admin.call("/api/v1/connections");
    await admin.call(`/api/v1/connections/${connection.id}`, { ...connection, url: world.provider.url });

    const [{ id: chat_id }] = await user.call("/api/v1/chats");
    const { id } = await user.upload("new.txt", "A new file");
    expect((await user.chat("And dogs?", { chat_id, model: "desk", attachments: [id] })).reply.state).toBe(
      "done",
    );
    expect(world.provider.calls.at(-1).headers.authorization).toBe("Bearer provider-key-1");
    expect(world.provider.last).toMatchObject({
      key: "valve-secret",
      tone: "warm",
      count: 3,
      temperature: 0.5,
    });
    expect(JSON.stringify(world.provider.last.messages)).toMatch(/^[^2]*\[gone\].*image_url.*on Fridays/s);
  } finally {
    await server.stop();
  }
}

test("a backup restores whole, and only with its secret, from a sound file, into a new database", {
  timeout: 240_000,
}, async () => {
  const env = await newStorage();
  const refusal = async (given: Record<string, string>, backup: string) => {
    const { status, output } = await sluice(given, "restore", backup);
    expect(status).toBe(1);
    return output;
  };
  expect(await refusal({ ...env, AUTH_SECRET: "" }, file)).toContain(
    "Set AUTH_SECRET to that of the Sluice that made it",
  );
  const cut = join(env.DATA_DIR, "cut.gz");
  writeFileSync(cut, readFileSync(file).subarray(0, -200));
  for (const bad of [cut, "README.md"]) expect(await refusal(env, bad)).toContain("damaged or cut short");
  await expectRestored(env, file, stored);
  expect(await refusal(env, file)).toContain("This database is in use");

  const again = join(env.DATA_DIR, "again.gz");
  expect(await sluice(env, "backup", again)).toMatchObject({ status: 0 });
  expect((await sluice(env, "backup", again)).output).toContain("exists already");
  expect(await sluice({ ...(await newStorage()), DATABASE_URL: "" }, "restore", again)).toMatchObject({
    status: 0,
  });
});

test.each(readdirSync("tests/fixtures").flatMap((name) => /^(.*)\.backup\.gz$/.exec(name)?.[1] ?? []))(
  "a backup of release %s restores whole",
  { timeout: 120_000 },
  async (release) => {
    const expected = JSON.parse(readFileSync(`tests/fixtures/${release}.json`, "utf8"));
    await expectRestored(await newStorage(), `tests/fixtures/${release}.backup.gz`, expected);
  },
);

test("a password is reset from the command line", async () => {
  const { env } = world.server;
  expect((await sluice(env, "reset-password", "nobody@example.com")).output).toContain(
    "The admins are: admin@example.com",
  );
  const password = (await sluice(env, "reset-password", "Admin@example.com")).output.trim().split(" ").at(-1);
  await world.server.start();
  expect((await world.admin.try("/api/v1/auths")).status).toBe(401);
  expect(
    (await world.anonymous.call("/api/v1/auths/signin", { email: "admin@example.com", password })).role,
  ).toBe("admin");
});
