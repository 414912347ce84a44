import { FUNCTIONS, ts } from "../tests/support/world";
import { button, expect, messageBox, modelPicker, paste, pickModel, say, test } from "./support/fixtures";

const marker = (title: string, more = "") =>
  ts(`  title: "${title}",\n  description: "About ${title}",\n  ${more}
  inlet(body, ctx) { (body.ran ??= []).push(["${title}", ...Object.values(ctx.userValves)].join(":")); },`);

const LANGUAGE = `userValves: z.object({ language: z.enum(["English", "中文"]).default("English") }),`;

test("an admin sets filters up, and a user's choices decide what runs", async ({ world, signedIn }) => {
  const admin = await signedIn(world.admin);
  const sources = {
    Audit: marker("Audit", `userValves: z.object({ team: z.string().default("none") }),`),
    Brief: marker("Brief", `toggle: true, icon: "${world.provider.url}/missing.png",`),
    Translate: marker("Translate", `toggle: true, ${LANGUAGE}`),
  };
  for (const [name, source] of Object.entries(sources)) {
    await admin.goto("/admin/functions/create");
    await paste(admin, source);
    await button(admin, "Save").click();
    await expect(button(admin, "Activate")).toBeVisible();
    await admin.getByRole("link", { name: "Back" }).click();
    await admin.getByRole("switch", { name }).click();
    await expect(admin.getByRole("switch", { name })).toBeChecked();
  }
  await button(admin, "More for Audit").click();
  await admin.getByRole("menuitemcheckbox", { name: "Global" }).click();
  await expect(button(admin, "Global: Audit")).toHaveAttribute("aria-pressed", "true");
  await button(admin, "Valves of Audit").click();
  await admin.getByLabel("Priority").fill("9");
  await button(admin, "Save").click();
  await expect(admin.getByRole("main").getByRole("listitem").last()).toContainText("Audit");

  await admin.getByRole("link", { name: "Models" }).click();
  await admin.getByRole("link", { name: "alpha" }).click();
  const filters = admin.getByRole("region", { name: "Filters", exact: true });
  const defaults = admin.getByRole("region", { name: "Default Filters" });
  await expect(filters.getByRole("checkbox", { name: "Audit" })).toBeChecked();
  await expect(filters.getByRole("checkbox", { name: "Audit" })).toBeDisabled();
  await filters.getByRole("listitem").filter({ hasText: "Audit" }).hover();
  await expect(admin.getByRole("tooltip")).toContainText("global");
  await expect(defaults).toHaveCount(0);
  await filters.getByRole("checkbox", { name: "Brief" }).check();
  await filters.getByRole("checkbox", { name: "Translate" }).check();
  await expect(defaults.getByRole("checkbox")).toHaveCount(2);
  await defaults.getByRole("checkbox", { name: "Brief" }).check();
  await expect(admin.getByRole("region", { name: "What will run" }).getByRole("listitem")).toHaveText([
    /Brief.*On by default/,
    /Translate.*When selected/,
    /Audit.*Priority 9.*Always/,
  ]);
  await button(admin, "Save").click();
  await expect(admin).toHaveURL("/admin/models");

  const page = await signedIn(world.user);
  async function expectToRun(...names: string[]) {
    await say(page, "Hi");
    expect(world.provider.last.ran).toEqual(names);
  }
  await expect(button(page, "Brief").locator("svg").first()).toHaveClass(/funnel/);
  await expect(button(page, "Translate")).toHaveCount(0);
  await button(page, "Integrations").click();
  await expect(page.getByRole("switch")).toHaveCount(2);
  await expect(page.getByRole("dialog")).toContainText("BriefAbout BriefOnTranslateAbout TranslateOff");
  await page.getByRole("switch", { name: "Translate" }).click();
  await page.keyboard.press("Escape");
  await expectToRun("Brief", "Translate:English", "Audit:none");
  await expect(page).toHaveURL(/\/c\//);

  await button(page, "Brief").click();
  await button(page, "Translate").click();
  await expect(page.getByRole("dialog")).toContainText("apply to all your chats");
  await page.getByLabel("Language").selectOption("中文");
  await button(page, "Save").click();
  await button(page, "Chat settings").click();
  await page.getByRole("button", { name: "Audit" }).click();
  await page.getByLabel("Team").fill("red");
  await button(page, "Save").click();
  await expect(page.getByLabel("Team")).toHaveCount(0);
  await page.reload();
  await expect(button(page, "Translate")).toBeVisible();
  await expectToRun("Translate:中文", "Audit:red");

  const chatUrl = page.url();
  expect(JSON.stringify(await world.user.call(chatUrl.replace(/.*\/c\//, "/api/v1/chats/")))).not.toMatch(
    /translate/i,
  );
  await page.getByRole("link", { name: "New chat" }).click();
  await expect(button(page, "Translate")).toHaveCount(0);
  await expectToRun("Brief", "Audit:red");
  await page.goto(chatUrl);
  await expect(button(page, "Translate")).toBeVisible();

  await pickModel(page, "beta");
  await expectToRun("Audit:red");
  await pickModel(page, "alpha");
  await expectToRun("Brief", "Audit:red");

  await admin.goto("/admin/functions");
  await button(admin, "More for Brief").click();
  await admin.getByRole("menuitem", { name: "Delete" }).click();
  await button(admin, "Delete").click();
  await expect(admin.getByRole("dialog")).toHaveCount(0);
  expect((await world.admin.call("/api/v1/models/model?id=alpha")).meta).toEqual({
    filterIds: ["translate"],
    defaultFilterIds: [],
  });
});

test("a custom model starts with its base's filters, and is open only to those chosen", async ({
  world,
  signedIn,
}) => {
  await world.filter(
    "seen",
    ts(`inlet(body, { model }) { body.seen = [body.model, model.info.base_model_id]; }`),
    { name: "Seen", global: false },
  );
  await world.model("beta", { meta: { filterIds: ["seen"] } });
  const outsider = await world.addUser("outsider");
  const page = await signedIn(world.admin);
  await page.goto("/admin/models/create");
  await page.getByLabel("Name", { exact: true }).fill("Legal Desk");
  await button(page, "Save").click();
  await expect(page.getByLabel("Base model")).toBeFocused();
  await page.getByLabel("Base model").selectOption("beta");
  await expect(page.getByRole("checkbox", { name: "Seen" })).toBeChecked();
  await page.getByLabel("System prompt").fill("You advise {{USER_NAME}}.");
  await page.getByLabel("Temperature").fill("0.2");
  await button(page, "Add parameter").click();
  await page.getByLabel("Name 1").fill("stop");
  await page.getByLabel("Value 1").fill('["END"]');
  await page
    .locator("input[type=file]")
    .setInputFiles({ name: "icon.png", mimeType: "image/png", buffer: await page.screenshot() });
  await expect(page.getByPlaceholder("An uploaded picture")).toBeVisible();
  await page.getByLabel("Who may use it").selectOption("some");
  await page.getByRole("checkbox", { name: "user@example.com" }).check();
  await button(page, "Save").click();
  await expect(page.getByRole("listitem").filter({ hasText: "Legal Desk" }).locator("img")).toHaveAttribute(
    "src",
    /^data:image/,
  );

  expect((await outsider.complete({ model: "legal-desk" })).status).toBe(404);
  await world.user.complete({ model: "legal-desk" });
  expect(world.provider.last).toMatchObject({
    model: "beta",
    temperature: 0.2,
    stop: ["END"],
    seen: ["legal-desk", "beta"],
    messages: [{ role: "system", content: "You advise user." }, { role: "user" }],
  });
});

test("a clone has the code, and starts switched off", async ({ world, signedIn }) => {
  await world.filter("brief", marker("Brief"), { name: "Brief" });
  await world.filter("other", marker("Other"), { name: "Other" });
  const page = await signedIn(world.admin);
  await page.goto("/admin/functions");
  await page.getByRole("searchbox").fill("BRI");
  await expect(page.getByRole("switch")).toHaveCount(1);
  await button(page, "More for Brief").click();
  await page.getByRole("menuitem", { name: "Clone" }).click();
  await button(page, "Save").click();
  await expect(button(page, "Activate")).toBeVisible();
  expect(await world.admin.call(`${FUNCTIONS}/id/brief_copy`)).toMatchObject({
    content: marker("Brief"),
    is_active: false,
    is_global: false,
  });
});

test("the chat's controls work by keyboard", async ({ world, signedIn }) => {
  await world.filter("translate", marker("Translate", `toggle: true, ${LANGUAGE}`), { name: "Translate" });
  const page = await signedIn(world.user);
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await expect(messageBox(page)).toBeFocused();
  await press("Shift+Tab", "Shift+Tab", "Shift+Tab", "Enter");
  await expect(page.getByRole("option", { name: "alpha" })).toBeVisible();
  await press("ArrowDown", "Enter");
  await expect(modelPicker(page)).toHaveText("beta");
  await expect(modelPicker(page)).toBeFocused();

  await press("Tab", "Tab", "Tab", "Tab", "Tab", "Enter");
  await expect(page.getByRole("switch", { name: "Translate" })).toBeFocused();
  await press("Space", "Escape");
  await expect(button(page, "Integrations")).toBeFocused();
  await press("Tab", "Enter");
  await expect(page.getByLabel("Language")).toBeFocused();
  await press("ArrowDown", "Tab", "Tab", "Enter");
  await expect(button(page, "Translate")).toBeFocused();

  await press("Shift+Tab", "Shift+Tab", "Shift+Tab", "H", "Shift+Enter", "i", "Enter");
  await expect
    .poll(() => world.provider.last)
    .toMatchObject({ model: "beta", ran: ["Translate:中文"], messages: [{ content: "H\ni" }] });
});

test("unsaved code survives Back and Forward", async ({ world, signedIn }) => {
  const page = await signedIn(world.admin);
  await page.goto("/admin/functions");
  await page.getByRole("link", { name: "New function" }).click();
  await paste(page, marker("Unsaved"));
  await page.goBack();
  await expect(page.getByText("No functions yet")).toBeVisible();
  await page.goForward();
  await expect(page.getByRole("textbox", { name: "Source code" })).toContainText("About Unsaved");
});
