import { linearChat } from "../tests/support/chats";
import { button, expect, messageBox, openImported, test } from "./support/fixtures";

test("an upload stays with the chat in which it began", async ({ world, signedIn }) => {
  const page = await signedIn(world.user);
  await world.user.call("/api/v1/chats/import", linearChat("Second", ["Other question", "Other answer"]));
  await openImported(page, world.user, linearChat("First", ["Question", "Answer"]));
  const attachments = page.getByRole("list", { name: "Attachments" });

  const held = new Promise((hold) => page.route("**/api/v1/files?*", hold));
  await page
    .locator("input[type=file]")
    .setInputFiles({ name: "a.txt", mimeType: "text/plain", buffer: Buffer.from("Notes") });
  await expect(attachments).toContainText("a.txt");

  await page.getByRole("link", { name: "Second" }).click();
  await expect(page.getByText("Other answer")).toBeVisible();
  await expect(attachments).toBeHidden();
  await messageBox(page).fill("Hi");
  await expect(button(page, "Send")).toBeEnabled();

  await Promise.all([page.waitForResponse("**/api/v1/files?*"), (await held).continue()]);
  await expect(attachments).toBeHidden();
  await page.getByRole("link", { name: "First" }).click();
  await expect(attachments).toHaveText("a.txt");
});
