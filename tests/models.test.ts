import { expect, test } from "vitest";
import { sharedWorld } from "./support/shared-world";
import { ts } from "./support/world";

const world = sharedWorld();
const MODELS = "/api/v1/models";

test.each(["sync", "import"])("in one %s, a custom model starts with its base's filters", async (route) => {
  await world.filter("guard", ts(`inlet() { throw new Error("No."); }`), { global: false });
  const models = [
    { id: "desk", base_model_id: "alpha" },
    { id: "alpha", meta: { filterIds: ["guard"] } },
  ];
  await world.admin.call(`${MODELS}/${route}`, { models });
  expect((await world.user.complete({ model: "desk" })).detail).toBe("No.");
});

test("of several saves from one version, one is taken", async () => {
  const { version } = await world.model("alpha", {});
  const save = (name: string) =>
    world.admin.try(`${MODELS}/model/update`, { id: "alpha", name, if_version: version });
  const answers = await Promise.all([..."abcdefgh"].map(save));
  expect(answers.map(({ status }) => status).sort()).toEqual([200, ...Array(7).fill(409)]);
});
