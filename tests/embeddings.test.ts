import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { sharedWorld } from "./support/shared-world";
import { ts } from "./support/world";

const world = sharedWorld();
const PATH = "/api/v1/retrieval/embedding";
const status = () => world.admin.call(PATH);

/** Picks an embedding model that answers with `refusal` if a text has "poison". Gives the batches that it gets. */
async function useModel(skip: (condition: boolean) => void, refusal = 400) {
  skip(!(await status()).pgvector);
  const batches: string[][] = [];
  const server = createServer(async (request, response) => {
    const { input } = await json(request);
    batches.push(input);
    if (input.join().includes("poison")) response.writeHead(refusal).end("Not this one.");
    else response.end(JSON.stringify({ data: input.map((_, index) => ({ index, embedding: [1, 0] })) }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}/v1`;
  const { id } = await world.admin.call("/api/v1/connections", {
    name: "Vectors",
    url,
    model_ids: ["small"],
  });
  onTestFinished(async () => {
    await world.admin.call(PATH, { model: null });
    for (const file of (await world.user.call("/api/v1/files")).items)
      await world.user.delete(`/api/v1/files/${file.id}`);
    server.close().closeAllConnections();
  });
  await world.admin.call(PATH, { model: { connection_id: id, model: "small" } });
  return batches;
}

const passages = (...words: string[]) => words.map((word) => `${word} ${"text ".repeat(170)}\n\n`).join("");
const firstWords = (batches: string[][]) => batches.map((texts) => texts.map((text) => text.split(" ")[0]));

test.for([400, 413, 422])(
  "a batch that is refused with %i is sent again one by one",
  async (refusal, { skip }) => {
    const batches = await useModel(skip, refusal);
    const { id } = await world.user.upload("a.txt", passages("first", "poison", "last"));
    await expect
      .poll(status)
      .toMatchObject({ chunks: 3, embedded: 2, error: expect.stringContaining("Not this one.") });
    expect(firstWords(batches.slice(1))).toEqual([
      ["first", "poison", "last"],
      ["first"],
      ["poison"],
      ["last"],
    ]);
    const query = { collection_name: `file-${id}`, query: "poison", k: 1 };
    expect(firstWords((await world.user.call("/api/v1/retrieval/query/doc", query)).documents)).toEqual([
      ["poison"],
    ]);
  },
);

test("a passage that a filter refuses holds up no other", async ({ skip }) => {
  const batches = await useModel(skip);
  await world.filter(
    "f",
    ts(`request(body) { if (/secret/.test(body.messages[0].content)) throw new Error("No."); }`),
  );
  await world.user.upload("a.txt", passages("first", "secret", "last"));
  await expect.poll(status).toMatchObject({ chunks: 3, embedded: 2, error: "No." });
  expect(firstWords(batches.slice(1))).toEqual([["first"], ["last"]]);
});

test("a long query is cut only after the filters have seen all of it", async ({ skip }) => {
  const batches = await useModel(skip);
  await world.filter(
    "f",
    ts(`request(body) { mapText(body.messages, (text) => text.replace(/BEGIN.*END/, "[key]")); }`),
  );
  const { id } = await world.user.upload("a.txt", "A passage");
  const query = `BEGIN ${"hunter2 ".repeat(300)} END ${"more ".repeat(500)}`;
  await world.user.call("/api/v1/retrieval/query/doc", { collection_name: `file-${id}`, query });
  expect(batches.flat()).toContain(`[key] ${"more ".repeat(500)}`.slice(0, 2000));
  expect(batches.join()).not.toContain("hunter2");
});
