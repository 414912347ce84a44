import { expect, test } from "vitest";
import { inMemory } from "./temporary";

const add = (id: string, text: string, isNew = false) =>
  inMemory.add(
    { id, userId: "user", title: "", params: {}, currentId: "m" },
    [{ id: "m", parentId: null, role: "user", timestamp: 0, parts: [{ type: "text", text }] }],
    isNew,
  );
const has = async (id: string) => (await inMemory.find(id)) !== undefined;

test("when chats grow past what memory may hold, the one that was used longest ago goes", async () => {
  const text = "x".repeat(30_000_000);
  for (const id of [..."aaaabbbb"]) await add(id, text, !(await has(id)));
  expect([await has("a"), await has("b")]).toEqual([true, true]);
  await add("b", text);
  expect([await has("a"), await has("b")]).toEqual([false, true]);
});
