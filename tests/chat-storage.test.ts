import { afterAll, beforeAll, expect, test } from "vitest";
import { createUser } from "@/lib/auth/users";
import { TEMPORARY } from "@/lib/chats/events";
import { storageOf } from "@/lib/chats/storage";
import { readEnvironment } from "@/lib/core/settings";
import { boot } from "@/lib/server/boot";
import { createStorage } from "./support/server";

// In this process, because a deletion cannot be placed between two steps of one request from outside.
let userId: string;
let stop: () => Promise<void>;
beforeAll(async () => {
  const { env, remove } = await createStorage();
  const shutDown = await boot(process.cwd(), readEnvironment(env));
  stop = () => shutDown().then(remove);
  const account = { name: "Admin", email: "admin@example.com", password: "password" };
  userId = (await createUser(account, () => "admin")).id;
});
afterAll(() => stop());

test.each(["stored", `${TEMPORARY}1`])(
  "a message on its way does not bring back the deleted chat %s",
  async (id) => {
    const storage = storageOf(id);
    const add = (currentId: string, isNew: boolean) =>
      storage.add(
        { id, userId, title: "", params: {}, currentId },
        [{ id: currentId, parentId: null, role: "user", timestamp: 0, parts: [] }],
        isNew,
      );
    await add("one", true);
    await add("two", false);
    expect((await storage.find(id)).currentId).toBe("two");
    await storage.delete(id);
    await expect(add("three", false)).rejects.toThrow("The chat was not found.");
    expect([await storage.find(id), await storage.messages(id)]).toEqual([undefined, []]);
  },
);
