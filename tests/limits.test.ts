import { expect, test } from "vitest";
import { sharedWorld } from "./support/shared-world";
import { FUNCTIONS, ts } from "./support/world";

const world = sharedWorld();
const MB = 1024 * 1024;

const padded = (json: object, bytes: number) => JSON.stringify(json).padEnd(bytes);
const question = { model: "alpha", messages: [{ role: "user", content: "Hi" }] };

test.each([
  ["a request", 32, (bytes) => world.user.try("/v1/chat/completions", padded(question, bytes))],
  ["a form", 32, (bytes) => world.user.try("/api/v1/knowledge/create", padded({ name: "A" }, bytes))],
  ["an upload", 50, (bytes) => world.user.upload("a.bin", Buffer.alloc(bytes), "?process=false")],
  [
    "a function's source",
    1,
    (bytes) =>
      world.admin.try(`${FUNCTIONS}/create`, {
        id: `f${bytes}`,
        name: "F",
        content: ts("inlet() {}").padEnd(bytes),
      }),
  ],
])("%s can have %i MB, and not a byte more", async (_, megabytes, send) => {
  expect((await send(megabytes * MB)).detail).toBeUndefined();
  expect((await send(megabytes * MB + 1)).detail).toContain(`limit of ${megabytes} MB`);
});

test("an event from a provider can have 16 MB", async () => {
  world.provider.replies("x".repeat(16 * MB - 200));
  expect((await world.user.complete()).text).toHaveLength(16 * MB - 200);
  world.provider.replies("x".repeat(16 * MB));
  expect((await world.user.complete()).detail).toContain("limit of 16 MB");
});

test("a conversation's images can have 90 MB, however often one file is named", async () => {
  const { id } = await world.user.upload("a.png", Buffer.alloc(46 * MB, "\x89PNG", "latin1"));
  const file = { type: "file", id };
  const refusal = { status: 413, detail: expect.stringContaining("limit of 90 MB") };
  const outcome = ({ status, detail }) => ({ status, detail });
  expect(outcome(await world.user.complete({ files: [file, file] }))).toEqual(refusal);

  const { chat_id, reply } = await world.user.chat("One", { attachments: [id] });
  expect(reply.state).toBe("done");
  const again = { chat_id, model: "alpha", content: "Two", attachments: [id] };
  expect(outcome(await world.user.try("/api/v1/chats/send", again))).toEqual(refusal);
});
