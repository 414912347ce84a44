import { once } from "node:events";
import { createServer } from "node:net";
import { afterEach, expect, test } from "vitest";
import { Provider } from "./support/provider";
import { sharedWorld } from "./support/shared-world";
import { ts } from "./support/world";

const world = sharedWorld();
const PATH = "/api/v1/connections";
const modelIds = async () => (await world.user.call("/api/models")).data.map(({ id }) => id);

afterEach(async () => {
  for (const { id } of await world.admin.call(PATH))
    if (id !== world.connection.id) await world.admin.delete(`${PATH}/${id}`);
});

test("keys and headers are sent to the provider and never back", async () => {
  const other = await new Provider(["alpha"]).start();
  const form = {
    name: "Other",
    url: `${other.url}/chat/completions`,
    key: "key-of-other",
    headers: { "X-Team": "team-secret" },
  };
  const saved = await world.admin.call(PATH, { ...form, prefix: "other", local: true });
  expect(JSON.stringify([saved, await world.admin.call(PATH)])).not.toMatch(/key-of-other|team-secret/);

  await world.admin.call(`${PATH}/${saved.id}`, { ...saved, name: "Renamed" });
  await world.filter("owner", ts(`inlet(body, ctx) { body.owner = ctx.model.owned_by; }`));
  await world.user.complete({ model: "other.alpha" });
  await world.user.complete({ model: "alpha" });
  expect(other.calls[0].headers).toMatchObject({
    authorization: "Bearer key-of-other",
    "x-team": "team-secret",
  });
  expect(other.last).toMatchObject({ model: "alpha", owner: "ollama" });
  expect(world.provider.last.owner).toBe("openai");
  other.stop();
});

test("Test lists the models, or says what is wrong", async () => {
  const { url } = world.provider;
  expect(await world.admin.call(`${PATH}/test`, { name: "T", url })).toEqual({ models: ["alpha", "beta"] });
  expect(
    (await world.admin.try(`${PATH}/test`, { name: "T", url: url.replace("/v1", "") })).detail,
  ).toContain("answered 404");
  expect((await world.admin.try(`${PATH}/test`, { name: "T", url: "example" })).error.fields.url).toContain(
    "http://",
  );
});

test("models are listed while another server has not answered", async () => {
  const sockets = [];
  const silent = createServer((socket) => sockets.push(socket.resume()));
  await once(silent.listen(0, "127.0.0.1"), "listening");
  await world.admin.call(PATH, { name: "Silent", url: `http://127.0.0.1:${silent.address().port}/v1` });
  expect(await modelIds()).toEqual(["alpha", "beta"]);
  expect((await world.user.complete()).text).toBe("Hello there");
  expect(sockets.some((socket) => !socket.closed)).toBe(true);
  for (const socket of sockets) socket.destroy();
  silent.close();
});

test("Echo stands in while no connection is on", async () => {
  const [connection] = await world.admin.call(PATH);
  await world.admin.call(`${PATH}/${connection.id}`, { ...connection, enabled: false });
  await world.filter("shout", ts(`inlet(body) { mapText(body.messages, (text) => text.toUpperCase()); }`));
  expect(await modelIds()).toEqual(["echo"]);
  const streamed = await world.user.streamed({
    model: "echo",
    messages: [{ role: "user", content: "one two three" }],
  });
  expect(streamed.text).toBe("ONE TWO THREE");
  expect(streamed.events.length).toBeGreaterThan(3);

  await world.admin.call(`${PATH}/${connection.id}`, connection);
  expect(await modelIds()).toEqual(["alpha", "beta"]);
  expect((await world.user.complete({ model: "echo" })).status).toBe(404);
});
