import { expect, test } from "vitest";
import { Client, PASSWORD } from "./support/client";
import { sharedWorld } from "./support/shared-world";
import { FUNCTIONS, ts } from "./support/world";

const world = sharedWorld();
const signIn = (email: string, password: string) =>
  world.anonymous.try("/api/v1/auths/signin", { email, password });

test("later sign-ups wait, and a change of role or a deletion applies to the next request", async () => {
  const session = await world.anonymous.call("/api/v1/auths/signup", {
    name: "New",
    email: " New@Example.com",
    password: PASSWORD,
  });
  expect(session).toMatchObject({ role: "pending", email: "new@example.com", token_type: "Bearer" });
  const client = world.clientFor(session);
  expect(await client.complete()).toMatchObject({ status: 403, error: { code: "account_pending" } });

  await world.admin.call(`/api/v1/users/${client.id}/update`, { role: "admin" });
  const byKey = new Client(client.url, (await client.call("/api/v1/auths/api_key", {})).api_key);
  expect((await byKey.try("/api/v1/users")).status).toBe(200);
  await world.admin.call(`/api/v1/users/${client.id}/update`, { role: "user" });
  expect((await byKey.try("/api/v1/users")).status).toBe(403);

  await world.admin.delete(`/api/v1/users/${client.id}`);
  for (const gone of [client, byKey]) expect((await gone.complete()).status).toBe(401);
});

test("an API key is shown once, and stops working when it is replaced or revoked", async () => {
  const create = async () =>
    new Client(world.server.url, (await world.user.call("/api/v1/auths/api_key", {})).api_key);
  const first = await create();
  expect((await first.complete()).status).toBe(200);
  const second = await create();
  expect((await world.user.call("/api/v1/auths/api_key")).api_key).toBe(`sk-…${second.token.slice(-4)}`);
  expect((await first.complete()).status).toBe(401);
  await world.user.delete("/api/v1/auths/api_key");
  expect((await second.complete()).status).toBe(401);
});

test("failed sign-ins are throttled, for that account only", async () => {
  const { email } = await world.addUser("forgetful");
  for (let i = 0; i < 5; i++) expect((await signIn(email, "wrong")).error.code).toBe("wrong_credentials");
  expect((await signIn(email, PASSWORD)).status).toBe(429);
  expect((await signIn(world.user.email, PASSWORD)).status).toBe(200);
});

test("what is typed as an address cannot use up another's attempts", async () => {
  const { email } = await world.addUser("bystander");
  for (let i = 0; i < 5; i++) await signIn(`${email} 127.0.0.1`, "wrong");
  expect((await signIn(email, PASSWORD)).status).toBe(200);
});

test("the last admin stays", async () => {
  expect(
    (await world.admin.try(`/api/v1/users/${world.admin.id}/update`, { role: "user" })).detail,
  ).toContain("only admin");
  await expect(world.admin.delete(`/api/v1/users/${world.admin.id}`)).rejects.toThrow("only admin");
});

test("someone who is no admin can neither read nor save code", async () => {
  const content = ts(`valves: z.object({ word: z.string().default("in-the-source") }), inlet() {}`);
  await world.filter("f", content);
  const form = { id: "g", name: "G", content, functions: [], models: [] };
  const reads = ["/list", "/export", "/id/f", "/id/f/valves", "/id/f/valves/spec", "/id/f/log"].map(
    (path) => [FUNCTIONS + path],
  );
  const writes = [
    "/create",
    "/import",
    "/import/read",
    "/sync",
    "/id/f/update",
    "/id/f/toggle",
    "/id/f/toggle/global",
    "/id/f/valves/update",
  ];
  const others = [
    ["/api/v1/connections"],
    ["/api/v1/models/export"],
    ["/api/v1/models/all"],
    ["/api/v1/models/create", form],
    ["/api/v1/models/sync", form],
  ];
  for (const [path, body] of [...reads, ...writes.map((path) => [FUNCTIONS + path, form]), ...others]) {
    expect([path, (await world.user.try(path, body)).status]).toEqual([path, 403]);
    expect([path, (await world.anonymous.try(path, body)).status]).toEqual([path, 401]);
  }
  const visible = JSON.stringify([
    await world.user.call(`${FUNCTIONS}/`),
    await world.user.call("/api/models"),
  ]);
  expect(visible).toContain('"id":"f"');
  expect(visible).not.toContain("in-the-source");
});

test("another user's chat is a 404", async () => {
  const { chat_id } = await world.admin.chat("Mine");
  const path = `/api/v1/chats/${chat_id}`;
  const answers = await Promise.all([
    world.user.try(path),
    world.user.try(`${path}/events`),
    world.user.try(`${path}/stop`, {}),
    world.user.try(`${path}/answer`, { id: "x" }),
    world.user.try(path, undefined, { method: "DELETE" }),
    world.user.try("/api/v1/chats/send", { chat_id, model: "alpha", content: "Hi" }),
    world.user.complete({ chat_id }),
  ]);
  expect(answers.map(({ status }) => status)).toEqual(Array(7).fill(404));
  expect(await world.user.call("/api/v1/chats")).toEqual([]);
});

test("a session cookie does not serve another site's request", async () => {
  const post = (origin: string) =>
    world.anonymous.try(
      "/api/v1/auths/api_key",
      {},
      { headers: { cookie: `token=${world.user.token}`, origin } },
    );
  expect((await post("https://elsewhere.example")).status).toBe(403);
  expect((await post(world.server.url)).status).toBe(200);
});

test("deleting an account ends its running turn", async () => {
  const leaver = await world.addUser("leaver");
  const next = world.provider.next();
  const answer = leaver.complete();
  await next;
  await world.admin.delete(`/api/v1/users/${leaver.id}`);
  expect((await answer).status).toBe(403);
});
