import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { afterEach, expect, onTestFinished, test } from "vitest";
import { PASSWORD } from "./support/client";
import { Server } from "./support/server";
import { FUNCTIONS, ts, World } from "./support/world";

let world: World;
afterEach(() => world.stop());

const keyed = ts(
  `valves: z.object({ key: secret().default("") }), inlet(body, ctx) { body.key = ctx.valves.key; }`,
);

test("a second Sluice on the same folder refuses to start, and one after a crash has all the data", async () => {
  world = await new World().start();
  const { server, provider } = world;
  await world.filter("keyed", keyed, { valves: { key: "valve-secret" } });
  await expect(new Server(server.env).start()).rejects.toThrow(
    `Another Sluice is already using the data folder ${server.env.DATA_DIR}`,
  );
  expect(await world.anonymous.call("/health")).toEqual({ status: true });

  const next = provider.next();
  const { chat_id } = await world.user.send("Before the crash");
  await next;
  await server.stop("SIGKILL");
  await server.start();
  const { messages } = await world.user.call(`/api/v1/chats/${chat_id}`);
  expect(messages).toMatchObject([{ parts: [{ text: "Before the crash" }] }, { state: "interrupted" }]);
  expect((await world.user.chat("After", { chat_id })).reply.text).toBe("Hello there");
  expect(provider.last.key).toBe("valve-secret");

  const files = readdirSync(server.env.DATA_DIR, { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  const holding = (text: string) =>
    files.filter((file) => readFileSync(join(file.parentPath, file.name)).includes(text));
  expect([...holding("valve-secret"), ...holding("provider-key-1"), ...holding(PASSWORD)]).toEqual([]);
  if (!server.env.DATABASE_URL) expect(holding("Before the crash")).not.toEqual([]);
});

test("under another secret, a filter whose valves cannot be read blocks its turns", async () => {
  world = await new World().start();
  await world.filter("keyed", keyed, { valves: { key: "valve-secret" } });
  await world.server.stop();
  Object.assign(world.server.env, { AUTH_SECRET: "another", OPENAI_API_BASE_URL: world.provider.url });
  await world.server.start();
  expect((await world.admin.complete()).status).toBe(401);

  const admin = world.clientFor(
    await world.anonymous.call("/api/v1/auths/signin", { email: world.admin.email, password: PASSWORD }),
  );
  expect(await admin.complete()).toMatchObject({
    status: 503,
    detail: expect.stringContaining("cannot be decrypted"),
  });
  await admin.call(`${FUNCTIONS}/id/keyed/valves/update`, { key: "again" });
  expect((await admin.complete()).text).toBe("Hello there");
});

test("through a proxy, the first account takes the printed code", async () => {
  world = await new World().startEmpty();
  const account = { name: "Admin", email: "admin@example.com", password: PASSWORD };
  const signUp = (setup_code?: string) =>
    world.anonymous.try(
      "/api/v1/auths/signup",
      { ...account, setup_code },
      { headers: { "x-forwarded-for": "192.0.2.1" } },
    );
  expect(await signUp()).toMatchObject({ status: 403, error: { code: "setup_code" } });
  expect(await signUp(/setup code: (\w+)/.exec(world.server.output)[1])).toMatchObject({
    status: 200,
    role: "admin",
  });
});

test("a wrong setting is named", async () => {
  world = new World();
  await expect(world.startEmpty({ PORT: "eighty" })).rejects.toThrow(/Sluice cannot start\. PORT:/);
});

function startBeside(envFile: Buffer, env = {}) {
  const cwd = mkdtempSync(join(tmpdir(), "sluice-env-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  writeFileSync(join(cwd, ".env"), envFile);
  world = new World();
  return world.startEmpty(env, { cwd, args: [resolve("bin/sluice.js")] });
}

test.each(["utf8", "utf16le"] as const)(
  ".env counts as Windows saves it (%s), under the environment",
  async (encoding) => {
    const text = '\uFEFFMETRICS_TOKEN="from the file"\r\nTRACE_DAYS=never\r\n';
    const { server } = await startBeside(Buffer.from(text, encoding), { TRACE_DAYS: "1" });
    const headers = { authorization: "Bearer from the file" };
    expect((await fetch(`${server.url}/metrics`, { headers })).status).toBe(200);
  },
);

test("an .env in an unknown encoding is named", async () => {
  await expect(startBeside(Buffer.from("OIDC_NAME=Clé", "latin1"))).rejects.toThrow(
    ".env cannot be read. It is not UTF-8 text.",
  );
});
