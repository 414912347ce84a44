import { expect, test } from "vitest";
import { inMemory } from "./temporary";

const LONG = "x".repeat(30_000_000);
const has = async (id: string) => (await inMemory.find(id)) !== undefined;
const have = (...ids: string[]) => Promise.all(ids.map(has));

/** The letters of a chat's id are its owner's. */
async function add(id: string, text: string) {
  const chat = { id, userId: id.replace(/\d/g, ""), title: "", params: {}, currentId: "m" };
  const message = { id: "m", parentId: null, role: "user", timestamp: 0, parts: [{ type: "text", text }] };
  await inMemory.add(chat, [message], !(await has(id)));
}

test("when chats grow past what memory may hold, the one that was used longest ago goes", async () => {
  for (const id of "aabbccdd") await add(id, LONG);
  expect(await have("a", "b")).toEqual([true, true]);
  await add("e", LONG);
  expect(await have("a", "b", "c", "d", "e")).toEqual([true, true, false, true, true]);
});

test("one person's chats push out only their own", async () => {
  await add("quiet", "Hi");
  for (let i = 0; i < 12; i++) await add(`long${i}`, LONG);
  expect(await have("long9", "long10", "long11")).toEqual([false, true, true]);
  for (let i = 0; i < 2100; i++) await add(`many${i}`, "Hi");
  expect(await have("many2049", "many2050", "quiet")).toEqual([false, true, true]);
});

test("a chat that is full takes no more, and stays", async () => {
  for (let i = 0; i < 2; i++) await add("full", LONG);
  await expect(add("full", LONG)).rejects.toThrow("This temporary chat is full.");
  expect(await inMemory.messages("full")).toHaveLength(2);
});
