import { expect, test } from "vitest";
import { Client } from "./support/client";
import { sharedWorld } from "./support/shared-world";
import { FUNCTIONS, ts } from "./support/world";

const world = sharedWorld({ METRICS_TOKEN: "for-prometheus" });
const guard = ts(`valves: z.object({ key: secret().default("") }),
  inlet(body) { if (body.refuse) throw new Error(body.messages[0].content); }`);

test("turns are logged and counted, without their text", async () => {
  await world.filter("guard", guard, { valves: { key: "valve-secret" } });
  const messages = [{ role: "user", content: "private words" }];
  for (const refuse of [false, true]) await world.user.complete({ messages, refuse });
  const entries = () => world.server.output.match(/^\{.*"event":"turn".*/gm)?.map((line) => JSON.parse(line));
  await expect.poll(entries).toMatchObject([
    { user: world.user.id, source: "api", model: "alpha", outcome: "done", tokens: 7 },
    { outcome: "refused", code: "filter_refused", function: "guard" },
  ]);
  const [{ id }] = await world.admin.call("/api/v1/traces");
  expect((await world.admin.call(`/api/v1/traces/${id}`)).turn).toBe(entries()[1].turn);
  expect(world.server.output).not.toMatch(/private|valve-secret|provider-key|Hello/);

  for (const client of [world.anonymous, world.admin])
    expect((await client.try("/metrics")).status).toBe(401);
  const text = await (await new Client(world.server.url, "for-prometheus").fetch("/metrics")).text();
  expect(text.split("\n")).toEqual(
    expect.arrayContaining([
      'sluice_turn_seconds_count{source="api",outcome="done"} 1',
      'sluice_function_seconds_count{function="guard",hook="inlet",outcome="refused"} 1',
      'sluice_function_restarts_total{function="guard"} 0',
      'sluice_connection_seconds_count{connection="Scripted",outcome="done"} 1',
      'sluice_connection_tokens_total{connection="Scripted",kind="completion"} 4',
    ]),
  );
});

test("the audit list has each change that an admin made, and no value", async () => {
  const { admin } = world;
  const [{ id: before }] = await admin.call("/api/v1/audit");
  await world.filter("guard", guard, { global: false, valves: { key: "valve-secret" } });
  await admin.call("/api/v1/connections/test", { name: "Tried", url: world.provider.url });
  await admin.try(`${FUNCTIONS}/id/guard/update`, { name: "Refused", content: "export default (" });
  await world.model("alpha", {});
  await admin.call("/api/v1/models/model/delete", { id: "alpha" });
  const { id } = await world.addUser("brief");
  await admin.call(`/api/v1/users/${id}/update`, { role: "admin", password: "another password" });
  await admin.delete(`/api/v1/users/${id}`);
  const connection = await admin.call("/api/v1/connections", {
    name: "Spare",
    url: world.provider.url,
    key: "a key",
  });
  await admin.delete(`/api/v1/connections/${connection.id}`);

  const entries = (await admin.call("/api/v1/audit")).filter((entry) => entry.id > before).reverse();
  expect(new Set(entries.map(({ author }) => author))).toEqual(new Set([admin.email]));
  expect(entries.map(({ action, subject, detail }) => `${action} ${subject} ${detail}`.trim())).toEqual([
    "functionAdded guard",
    "functionSwitched guard on",
    "valvesChanged guard",
    "modelSaved alpha",
    "modelDeleted alpha",
    "userAdded brief@example.com user",
    "userChanged brief@example.com admin password",
    "userDeleted brief@example.com",
    "connectionSaved Spare",
    "connectionDeleted Spare",
  ]);
});
