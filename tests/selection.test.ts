import { expect, test } from "vitest";
import { sharedWorld } from "./support/shared-world";
import { FUNCTIONS, ts } from "./support/world";

const world = sharedWorld();
const { provider } = world;

const marker = (id: string, more = "") =>
  ts(`${more} inlet(body) { body.ran = [...(body.ran ?? []), "${id}"]; }`);
async function ran(body: object = {}) {
  expect((await world.user.complete(body)).status).toBe(200);
  return provider.last.ran ?? [];
}

test.each([
  { active: true, global: true, attached: ["f"], other: ["f"] },
  { active: false, global: true, attached: [], other: [] },
  { active: true, global: false, attached: ["f"], other: [] },
  { active: false, global: false, attached: [], other: [] },
])("active $active, global $global", async ({ active, global, attached, other }) => {
  await world.filter("f", marker("f"), { active, global });
  await world.model("alpha", { meta: { filterIds: ["f"] } });
  expect(await ran({ model: "alpha" })).toEqual(attached);
  expect(await ran({ model: "beta" })).toEqual(other);
});

test("a client selects among the toggleable filters in scope, and no others", async () => {
  await world.filter("always", marker("always"));
  await world.filter("choice", marker("choice", "toggle: true,"));
  await world.filter("elsewhere", marker("elsewhere", "toggle: true,"), { global: false });
  await world.filter("unattached", marker("unattached"), { global: false });
  await world.model("beta", { meta: { filterIds: ["elsewhere"], defaultFilterIds: ["elsewhere"] } });

  expect(await ran({ filter_ids: [] })).toEqual(["always"]);
  expect(await ran({ metadata: { filter_ids: ["choice"] } })).toEqual(["always"]);
  expect(await ran({ filter_ids: ["choice", "elsewhere", "unattached"] })).toEqual(["always", "choice"]);
  expect(await ran({ model: "beta" })).toEqual(["always"]);
  expect(await ran({ model: "beta", filter_ids: ["elsewhere"] })).toEqual(["always", "elsewhere"]);
  const { data } = await world.user.call("/api/models");
  expect(data.map(({ filters }) => filters.map(({ id }) => id))).toEqual([
    ["choice"],
    ["choice", "elsewhere"],
  ]);
});

test("order is by priority, declared or not, and then by id", async () => {
  await world.filter("b", marker("b"));
  await world.filter("a", marker("a"));
  await world.filter("c", marker("c", "valves: z.object({ priority: z.number().default(-1) }),"));
  expect(await ran()).toEqual(["c", "a", "b"]);
  await world.admin.call(`${FUNCTIONS}/id/a/valves/update`, { priority: 10 });
  await world.admin.call(`${FUNCTIONS}/id/c/valves/update`, { priority: 2 });
  expect(await ran()).toEqual(["b", "c", "a"]);
});

test("a rerouted turn takes on the new model's filters, prompt and access rules", async () => {
  await world.filter("router", ts(`inlet(body) { body.model = body.to; }`), { valves: { priority: 5 } });
  await world.filter("theirs", marker("theirs"), { global: false });
  await world.model("target", {
    base_model_id: "beta",
    params: { system: "Be brief.", seed: 2 },
    meta: { filterIds: ["theirs"] },
  });
  await world.model("alpha", { params: { system: "Be long.", temperature: 1 } });
  await world.model("private", { base_model_id: "beta", access_grants: [] });

  expect(await ran({ to: "target" })).toEqual(["theirs"]);
  expect(provider.last).toMatchObject({
    model: "beta",
    seed: 2,
    messages: [{ role: "system", content: "Be brief." }, { role: "user" }],
  });
  // As in Open WebUI, parameters that are in the body by then stay.
  expect(provider.last.temperature).toBe(1);
  expect((await world.user.complete({ to: "private" })).error.code).toBe("model_not_found");
  expect(provider.calls).toHaveLength(1);
});

test("a request hook cannot change the model", async () => {
  await world.filter("f", ts(`request(body) { body.model = "beta"; body.seen = true; }`));
  await world.user.complete();
  expect(provider.last).toMatchObject({ model: "alpha", seen: true });
});

test("the global toggle also answers without its prefix", async () => {
  await world.filter("f", marker("f"), { global: false });
  expect((await world.admin.call("/functions/id/f/toggle/global", {})).is_global).toBe(true);
  expect(await ran()).toEqual(["f"]);
});

test("an editor that has not seen a change cannot undo it", async () => {
  const fn = await world.filter("f", marker("f"), { global: false });
  const { version } = await world.model("alpha", { meta: { filterIds: [] } });
  await world.model("alpha", { meta: { filterIds: ["f"] }, if_version: version });
  await expect(world.model("alpha", { meta: { filterIds: [] }, if_version: version })).rejects.toThrow("409");
  const edit = (mark: string) =>
    world.admin.try(`${FUNCTIONS}/id/f/update`, { name: "F", content: marker(mark), if_version: fn.version });
  expect([(await edit("first")).status, (await edit("second")).status]).toEqual([200, 409]);
  expect(await ran()).toEqual(["first"]);
});
