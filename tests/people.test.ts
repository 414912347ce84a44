import { expect, test } from "vitest";
import { Client, PASSWORD } from "./support/client";
import { sharedWorld } from "./support/shared-world";
import { py, tsTools } from "./support/world";

const world = sharedWorld();
const signIn = (email: string, password: string) =>
  world.anonymous.try("/api/v1/auths/signin", { email, password });
const statusOf = async (client: Client) => (await client.try("/api/models")).status;

test("a group opens a model, a toolkit and a collection to its members, from the next request", async () => {
  const { admin, user } = world;
  const group = await admin.call("/api/v1/groups/create", { name: "Legal" });
  const access_grants = [{ principal_type: "group", principal_id: group.id, permission: "read" }];
  await world.model("beta", { access_grants });
  await world.toolkit("kit", tsTools(`ping: { description: "Ping", execute: () => 1 }`), { access_grants });
  const collection = await admin.call("/api/v1/knowledge/create", { name: "Contracts", access_grants });
  const access = async () => [
    (await user.complete({ model: "beta" })).status,
    (await user.complete({ tool_ids: ["kit"] })).status,
    (await user.try(`/api/v1/knowledge/${collection.id}`)).status,
  ];
  expect(await access()).toEqual([404, 404, 404]);
  await admin.call(`/api/v1/groups/id/${group.id}/update`, { name: "Legal", user_ids: [user.id, "nobody"] });
  expect(await access()).toEqual([200, 200, 200]);

  await world.filter(
    "groups",
    py(`
    async def inlet(self, body, __user__):
        from open_webui.models.groups import Groups
        body["seen"] = [group.name for group in await Groups.get_groups_by_member_id(__user__["id"])]`),
  );
  await user.complete();
  expect(world.provider.last.seen).toEqual(["Legal"]);
  expect((await user.try("/api/v1/groups/create", { name: "Mine" })).status).toBe(403);
  await admin.delete(`/api/v1/groups/id/${group.id}/delete`);
  expect(await access()).toEqual([404, 404, 404]);
});

test("a changed or reset password ends the other sessions", async () => {
  const first = await world.addUser("changer");
  const path = "/api/v1/auths/update/password";
  expect((await first.try(path, { password: "a guess", new_password: "a second one" })).status).toBe(400);
  const second = world.clientFor(
    await first.call(path, { password: PASSWORD, new_password: "a second one" }),
  );
  expect([await statusOf(first), await statusOf(second)]).toEqual([401, 200]);

  await world.admin.call(`/api/v1/users/${first.id}/update`, { password: "a third one" });
  expect(await statusOf(second)).toBe(401);
  expect((await signIn(first.email, "a second one")).status).toBe(400);
  expect((await signIn(first.email, "a third one")).status).toBe(200);
});

test("a profile changes the name and nothing else, and an address is not given twice", async () => {
  const { admin, user } = world;
  const changed = await user.call("/api/v1/auths/update/profile", {
    name: "New",
    role: "admin",
    email: "x@y",
  });
  expect(changed).toMatchObject({ name: "New", role: "user", email: user.email });
  expect((await admin.try(`/api/v1/users/${user.id}/update`, { email: admin.email })).error.code).toBe(
    "email_taken",
  );
});

test("keys are revoked one by one, by their owner, and give no session", async () => {
  const path = "/api/v1/auths/api_keys";
  const [a, b] = [await world.user.call(path, { name: "a" }), await world.user.call(path, { name: "b" })];
  const clients = [a, b].map(({ api_key }) => new Client(world.server.url, api_key));
  expect((await clients[0].call("/api/v1/auths")).token).toBeUndefined();
  expect((await world.admin.try(`${path}/${b.id}`, undefined, { method: "DELETE" })).status).toBe(404);
  await world.user.delete(`${path}/${a.id}`);
  expect(await Promise.all(clients.map(statusOf))).toEqual([401, 200]);
});
