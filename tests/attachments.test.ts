import { expect, test } from "vitest";
import { FILLER, pdf } from "./support/documents";
import { sharedWorld } from "./support/shared-world";
import { ts } from "./support/world";

const world = sharedWorld();
const { provider } = world;
const sent = (): string => JSON.stringify(provider.last.messages);
const picture = () => world.user.upload("a.png", Buffer.from("\x89PNG picture", "latin1"));

async function lend(owner, access_grants = []) {
  const { id } = await owner.call("/api/v1/knowledge/create", { name: "Pay", access_grants });
  const file = await owner.upload("pay.txt", "Salaries are secret.");
  await owner.call(`/api/v1/knowledge/${id}/file/add`, { file_id: file.id });
  await world.model("alpha", { meta: { knowledge: [{ id }] } });
  return { id, file };
}

test.each([
  ["named as a file", "inlet() {}"],
  [
    "retrieved by a filter",
    `fileHandler: true, async inlet(body, ctx) { body.messages[0].content += sourceTags(await ctx.retrieve("salaries")); }`,
  ],
])("a model's knowledge is not cited past a filter that checks replies: %s", async (_, members) => {
  const { file } = await lend(world.admin);
  await world.filter(
    "f",
    ts(`${members}, ...replaceInStream("secret", "x")`, 'import { sourceTags } from "sluice";'),
  );
  const { sources } = await world.user.complete({ files: [{ type: "file", id: file.id }] });
  expect(sent()).toContain("Salaries are secret.");
  expect(sources.map(({ document }) => document)).toEqual([[""]]);
});

test("a model lends a collection only while it is shared with an admin, and loses it with its owner", async () => {
  const owner = await world.addUser("owner");
  const { id } = await lend(owner, [
    { principal_type: "user", principal_id: world.admin.id, permission: "read" },
  ]);
  await world.user.complete("Salaries?");
  expect(sent()).toContain("are secret");
  await owner.call(`/api/v1/knowledge/${id}/update`, { name: "Pay", access_grants: [] });
  await world.user.complete("Salaries?");
  expect(sent()).not.toContain("are secret");
  await world.admin.delete(`/api/v1/users/${owner.id}`);
  expect((await world.admin.call("/api/v1/models/model?id=alpha")).meta.knowledge).toEqual([]);
});

test("what an inlet took out stays out of later turns, also after an export and an import", async () => {
  await world.filter(
    "f",
    ts(`inlet(body) { if (body.messages.length === 1) body.messages[0].content = "Look"; }`),
  );
  const { chat_id } = await world.user.chat("Look at hunter2", { attachments: [(await picture()).id] });
  await world.user.chat("And?", { chat_id });
  expect(sent()).not.toMatch(/image_url|hunter2/);

  const exported = (await world.user.call("/api/v1/chats/all")).filter(({ id }) => id === chat_id);
  const other = await world.addUser("other");
  await other.call("/api/v1/chats/import", exported);
  const [copy] = await other.call("/api/v1/chats");
  await other.chat("More", { chat_id: copy.id });
  expect(provider.last.messages).toHaveLength(5);
  expect(sent()).not.toMatch(/image_url|hunter2/);
});

test("an image that is attached again stays out until the inlets let it through", async () => {
  await world.filter("f", ts(`toggle: true, inlet(body) { body.messages.at(-1).content = "Look"; }`));
  const attachments = [(await picture()).id];
  const { chat_id } = await world.user.chat("Look", { attachments, filter_ids: ["f"] });
  await world.user.chat("Look", { chat_id, attachments, filter_ids: ["f"] });
  await world.user.chat("And?", { chat_id });
  expect(provider.record).not.toContain("image_url");
  await world.user.chat("Look", { chat_id, attachments });
  expect(JSON.stringify(provider.last.messages.at(-1))).toContain("image_url");
});

test("an edit can take an attachment off", async () => {
  const { chat_id, reply } = await world.user.chat("Look", { attachments: [(await picture()).id] });
  expect(sent()).toContain("image_url");
  await world.user.chat("Look", { chat_id, replaces: reply.parentId, detach: [0] });
  expect(provider.last.messages).toEqual([{ role: "user", content: "Look" }]);
});

test("a file stays until the last chat that has it is deleted", async () => {
  const { id } = await picture();
  const chats = [
    await world.user.chat("A", { attachments: [id] }),
    await world.user.chat("B", { attachments: [id] }),
  ];
  const statuses = [];
  for (const { chat_id } of chats) {
    await world.user.delete(`/api/v1/chats/${chat_id}`);
    statuses.push((await world.user.fetch(`/api/v1/files/${id}`)).status);
  }
  expect(statuses).toEqual([200, 404]);
});

test("each long attachment has a part in what is sent", async () => {
  const attachments = [];
  for (const start of ["Apples", "Pears", "Compare"])
    attachments.push((await world.user.upload(`${start}.txt`, `${start} first.\n\n${FILLER.repeat(3)}`)).id);
  await world.user.chat("Compare these", { attachments });
  expect(
    sent()
      .match(/\w+ first\./g)
      .sort(),
  ).toEqual(["Apples first.", "Compare first.", "Pears first."]);
});

test("a key is in one passage, and a page without text is named", async () => {
  const key = `-----BEGIN PRIVATE KEY-----\n${`${"aB3+".repeat(16)}\n`.repeat(40)}-----END PRIVATE KEY-----`;
  const { id } = await world.user.upload("notes.txt", `${FILLER}${key}\n${FILLER}`);
  const { documents } = await world.user.call("/api/v1/retrieval/query/doc", {
    collection_name: `file-${id}`,
    query: "aB3",
    k: 9,
  });
  expect(documents).toEqual([[expect.stringContaining(key)]]);

  await world.user.chat("Summarise", {
    attachments: [(await world.user.upload("a.pdf", await pdf("Text", ""))).id],
  });
  expect(sent()).toContain("or a scan");
});

test("chats are found by the start of a word, and by Chinese words that stand apart", async () => {
  const { chat_id } = await world.user.chat("The deployment is running. 失败的原因是什么");
  for (const text of ["deploy", "runn", "失败原因"]) {
    const found = await world.user.call(`/api/v1/chats/search?text=${text}`);
    expect([text, found.map(({ id }) => id)]).toEqual([text, [chat_id]]);
  }
});
