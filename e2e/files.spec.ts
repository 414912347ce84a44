import { PNG, pdf } from "../tests/support/documents";
import {
  button,
  drop,
  expect,
  fromAccountMenu,
  messageBox,
  reply,
  say,
  test,
  transferOf,
} from "./support/fixtures";

test("files are attached by button, drop and paste, and a mark opens its passage", async ({
  world,
  signedIn,
}) => {
  const page = await signedIn(world.user);
  const attachments = page.getByRole("list", { name: "Attachments" });
  const [chooser] = await Promise.all([
    page.waitForEvent("filechooser"),
    button(page, "Attach files").click(),
  ]);
  await chooser.setFiles([
    { name: "leave.pdf", mimeType: "application/pdf", buffer: await pdf("Contents", "Leave is 25 days.") },
    { name: "scan.pdf", mimeType: "application/pdf", buffer: await pdf("") },
  ]);
  await expect(attachments.getByRole("alert")).toContainText("may be a scan");
  await button(page, "Remove scan.pdf").click();

  await drop(page, "notes.md", "Dropped notes");
  await messageBox(page).evaluate(
    (box, clipboardData) => box.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true })),
    await transferOf(page, "photo.png", PNG),
  );
  await expect(attachments.getByRole("listitem")).toHaveCount(3);
  await expect(attachments.getByRole("status")).toHaveCount(0);

  world.provider.replies("You have 25 days [1], not `a[1]` or [9].");
  await say(page, "How much leave?");
  expect(JSON.stringify(world.provider.last.messages)).toMatch(
    /image_url.*Leave is 25 days\..*Dropped notes/,
  );
  await expect(attachments).toBeHidden();
  await page.reload();
  await expect(page.getByRole("img", { name: "photo.png" })).toBeVisible();
  await expect(reply(page)).toContainText("not a[1] or [9].");
  await button(page, "Source 1").click();
  await expect(page.getByRole("dialog", { name: "leave.pdf" })).toContainText("Page 2Leave is 25 days.");
});

test("a collection is made, filled, shared, picked with # and attached to a model", async ({
  world,
  signedIn,
}) => {
  const admin = await signedIn(world.admin);
  await admin.getByRole("link", { name: "Knowledge" }).click();
  await button(admin, "New collection").click();
  await admin.getByLabel("Name").fill("Travel rules");
  await admin.getByLabel("Who may use it").selectOption("all");
  await button(admin, "Save").click();
  await expect(admin.getByText("No files yet")).toBeVisible();
  await admin.locator("input[type=file]").setInputFiles({
    name: "trains.txt",
    mimeType: "text/plain",
    buffer: Buffer.from("Trains are booked in second class."),
  });
  await expect(admin.getByRole("link", { name: "trains.txt" })).toBeVisible();

  const page = await signedIn(world.user);
  await messageBox(page).pressSequentially("#tra");
  await expect(page.getByRole("option", { name: "Travel rules" })).toBeVisible();
  await page.keyboard.press("Enter");
  await expect(messageBox(page)).toHaveValue("");
  await say(page, "Which class on a train?");
  expect(world.provider.record).toContain("second class");

  await admin.goto("/admin/models/edit?id=beta");
  await admin.getByRole("checkbox", { name: "Travel rules" }).check();
  await button(admin, "Save").click();
  await expect(admin).toHaveURL("/admin/models");
  expect(
    (await world.user.complete({ model: "beta", messages: [{ role: "user", content: "trains" }] })).sources,
  ).toHaveLength(1);

  await admin.goto("/admin/connections");
  await admin.getByLabel("Embedding connection").selectOption("Scripted");
  await admin.getByLabel("Embedding model").fill("small");
  await button(admin, "Apply").click();
  await expect(admin.getByText(/^([1-9]\d*) of \1 passages are embedded/)).toBeVisible();
  await world.admin.call("/api/v1/retrieval/embedding", { model: null });
});

test("a draft comes along into a temporary chat, and an edit can take a file off", async ({
  world,
  signedIn,
}) => {
  const page = await signedIn(world.user);
  await messageBox(page).fill("Read this");
  for (const pressed of ["true", "false"]) {
    await button(page, "Temporary chat").click();
    await expect(button(page, "Temporary chat")).toHaveAttribute("aria-pressed", pressed);
    await expect(messageBox(page)).toHaveValue("Read this");
  }
  await page
    .locator("input[type=file]")
    .setInputFiles({ name: "a.txt", mimeType: "text/plain", buffer: Buffer.from("Notes") });
  await expect(page.getByRole("list", { name: "Attachments" })).toHaveText("a.txt");
  await say(page, "Read this");
  await button(page, "Edit").click();
  await button(page, "Remove a.txt").click();
  await page.getByRole("article").getByRole("textbox").press("Enter");
  await expect.poll(() => world.provider.last.messages).toEqual([{ role: "user", content: "Read this" }]);
});

test("a file dropped on a dialog is not attached to the message behind it", async ({ world, signedIn }) => {
  const page = await signedIn(await world.addUser("dropper"));
  await fromAccountMenu(page, "dropper", "Settings");
  await page.getByRole("tab", { name: "Chats" }).click();
  await drop(page, "chats.json", "[]");
  await button(page, "Close").click();
  await drop(page, "notes.md", "Notes");
  await expect(page.getByRole("list", { name: "Attachments" })).toHaveText("notes.md");
});

test("a hidden sidebar can be opened from the knowledge page", async ({ world, signedIn }) => {
  const page = await signedIn(world.user);
  await page.getByRole("link", { name: "Knowledge" }).click();
  await expect(button(page, "New collection")).toBeVisible();
  await button(page, "Close the sidebar").click();
  await expect(button(page, "Open the sidebar")).toBeVisible();
  await button(page, "Open the sidebar").click();
  await expect(page.getByRole("link", { name: "New chat" })).toBeVisible();
});
