import { readFileSync } from "node:fs";
import { exportedChat, linearChat } from "../tests/support/chats";
import { button, expect, fromAccountMenu, messageBox, reply, say, test } from "./support/fixtures";

const daysAgo = (days: number) => Math.floor(Date.now() / 1000) - days * 24 * 3600;

test("the sidebar groups chats by date, loads more, and renames, pins and archives", async ({
  world,
  signedIn,
}) => {
  const user = await world.addUser("historian");
  const old = Array.from({ length: 70 }, (_, i) =>
    linearChat(`Old ${i}`, ["q", "a"], { updated_at: 1_600_000_000 - i }),
  );
  await user.call("/api/v1/chats/import", [
    linearChat("Recent", ["q", "a"], { updated_at: daysAgo(3) }),
    ...old,
  ]);
  const page = await signedIn(user);
  const group = (name: string) => page.getByRole("list", { name }).getByRole("link");
  const choose = async (chat: string, name: string) => {
    await button(page, `More for ${chat}`).click();
    await page.getByRole("menuitem", { name, exact: true }).click();
  };
  await say(page, "Hello");
  await expect(group("Today")).toHaveText(["A generated title"]);
  await expect(group("Previous 7 days")).toHaveText(["Recent"]);
  await expect(group("September 2020")).toHaveCount(58);
  await group("September 2020").last().hover();
  await page.mouse.wheel(0, 500);
  await expect(group("September 2020")).toHaveCount(70);

  await choose("Old 69", "Pin");
  await expect(group("Pinned")).toHaveText(["Old 69"]);
  await choose("this chat", "Rename");
  await page.getByLabel("Title", { exact: true }).fill("Mine");
  await page.keyboard.press("Enter");
  await expect(page).toHaveTitle("Mine · Sluice");
  await choose("Recent", "Archive");
  await expect(group("Previous 7 days")).toHaveCount(0);
  await fromAccountMenu(page, "historian", "Archived chats");
  await choose("Recent", "Unarchive");
  await expect(page.getByRole("dialog")).toContainText("Chats that you archive are kept here.");
});

test("chats are imported, found and exported, with shortcuts on the way", async ({ world, signedIn }) => {
  const page = await signedIn(await world.addUser("mover"));
  await fromAccountMenu(page, "mover", "Settings");
  await page.getByRole("tab", { name: "Chats" }).click();
  const upload = (text: string) =>
    page
      .getByRole("dialog")
      .locator("[type=file]")
      .setInputFiles({ name: "chats.json", mimeType: "application/json", buffer: Buffer.from(text) });
  await upload("[{");
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("It is not valid JSON");
  const trip = exportedChat("Trip", [
    ["q", null, "去北京要带什么"],
    ["a", "q", "Boots"],
    ["b", "q", "Umbrellas"],
  ]);
  await upload(
    JSON.stringify([...Array(250).fill(linearChat("Other", ["q", "a"])), trip, { title: "Broken" }]),
  );
  await expect(page.getByRole("dialog")).toContainText(
    "Imported 251 chats. 1 could not be read.Broken is left out",
  );
  await page.keyboard.press("Escape");

  await page.keyboard.press("Control+k");
  await page.keyboard.type("nowhere");
  await expect(page.getByRole("dialog")).toContainText("No chat has those words.");
  await page.getByRole("dialog").getByRole("combobox").fill("北京 umbrella");
  await expect(page.getByRole("option")).toContainText(["Trip"]);
  await page.keyboard.press("Enter");
  await expect(reply(page)).toContainText("Umbrellas2/2");

  for (const [item, name, text] of [
    ["Markdown", "Trip.md", "## alpha\n\nUmbrellas"],
    ["JSON", "Trip.json", "Boots"],
  ]) {
    await button(page, "More for this chat").click();
    const download = page.waitForEvent("download");
    await page.getByRole("menuitem", { name: `Export as ${item}` }).click();
    expect((await download).suggestedFilename()).toBe(name);
    expect(readFileSync(await (await download).path(), "utf8")).toContain(text);
  }

  await page.keyboard.press("Control+Shift+S");
  await expect(page.getByRole("navigation")).toBeHidden();
  await page.keyboard.press("Shift+Escape");
  await expect(messageBox(page)).toBeFocused();
  await page.keyboard.press("Control+Shift+O");
  await expect(page).toHaveURL("/");
  await page.keyboard.press("Control+/");
  await expect(page.getByRole("dialog", { name: "Keyboard shortcuts" })).toBeVisible();
});

test("a temporary chat lasts through a reload, and is gone when it is left", async ({ world, signedIn }) => {
  const user = await world.addUser("passer");
  const page = await signedIn(user);
  await button(page, "Temporary chat").click();
  await expect(page.getByText("Nothing of this chat is stored")).toBeVisible();
  await say(page, "Between us");
  await page.reload();
  await expect(reply(page)).toBeVisible();
  await say(page, "Still here");
  await expect(page.getByText("Your chats will appear here.")).toBeVisible();
  const id = page.url().split("/").at(-1);
  await page.getByRole("link", { name: "New chat" }).click();
  await expect.poll(async () => (await user.try(`/api/v1/chats/${id}`)).status).toBe(404);
  await page.goBack();
  await expect(page.getByText("A temporary chat is gone once you leave it.")).toBeVisible();
});

test("a chat keeps its own prompt and parameters", async ({ world, signedIn }) => {
  const page = await signedIn(world.user);
  await button(page, "Chat settings").click();
  await page.getByLabel("System prompt").fill("Be brief.");
  await page.getByLabel("Temperature").fill("7");
  await button(page, "Save").click();
  await expect(page.getByRole("dialog").getByRole("alert")).toHaveText("Enter a number from 0 to 2.");
  await page.getByLabel("Temperature").fill("0,5");
  await button(page, "Save").click();
  await say(page, "One");
  await page.reload();
  await expect(reply(page)).toBeVisible();
  await say(page, "Two");
  expect(world.provider.last.temperature).toBe(0.5);
  expect(world.provider.last.messages[0]).toEqual({ role: "system", content: "Be brief." });
  await page.getByRole("link", { name: "New chat" }).click();
  await expect(page.getByRole("article")).toHaveCount(0);
  await say(page, "Three");
  expect(world.provider.last.messages).toHaveLength(1);
});

test("each chat is named when a proxy refuses an import for its size", async ({ world, signedIn }) => {
  const page = await signedIn(await world.addUser("proxied"));
  await page.route("**/chats/import", (route) => route.fulfill({ status: 413 }));
  await fromAccountMenu(page, "proxied", "Settings");
  await page.getByRole("tab", { name: "Chats" }).click();
  const buffer = Buffer.from(JSON.stringify(["One", "Two"].map((title) => linearChat(title, ["q", "a"]))));
  const dialog = page.getByRole("dialog");
  await dialog
    .locator("[type=file]")
    .setInputFiles({ name: "chats.json", mimeType: "application/json", buffer });
  await expect(dialog).toContainText(/2 could not be read\.One is left out.*Two is left out/);
});
