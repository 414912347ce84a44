import { PASSWORD } from "../tests/support/client";
import { ts } from "../tests/support/world";
import {
  button,
  expect,
  fromAccountMenu,
  messageBox,
  modelPicker,
  reply,
  say,
  test,
} from "./support/fixtures";

test("an admin adds a person, gives their group a model, resets their password and deletes them", async ({
  world,
  signedIn,
}) => {
  const page = await signedIn(world.admin);
  const choose = async (row: string, name: string) => {
    await button(page, `More for ${row}`).click();
    await page.getByRole("menuitem", { name }).click();
  };
  const signIn = (password: string) =>
    world.anonymous.call("/api/v1/auths/signin", { email: "new@example.com", password });
  await page.goto("/admin/users");
  await button(page, "Add user").click();
  await page.getByLabel("Name", { exact: true }).fill("Newcomer");
  await page.getByLabel("Email").fill("new@example.com");
  await page.getByLabel("Password").fill(PASSWORD);
  await button(page, "Save").click();

  await page.getByRole("tab", { name: "Groups" }).click();
  await button(page, "New group").click();
  await page.getByLabel("Name", { exact: true }).fill("Legal");
  await page.getByRole("checkbox", { name: "Newcomer" }).check();
  await button(page, "Save").click();
  await expect(page.getByText("1 member")).toBeVisible();
  await page.goto("/admin/models/edit?id=beta");
  await page.getByLabel("Who may use it").selectOption("some");
  await page.getByRole("checkbox", { name: "Legal" }).check();
  await button(page, "Save").click();
  await expect.poll(async () => (await world.user.complete({ model: "beta" })).status).toBe(404);
  const member = world.clientFor(await signIn(PASSWORD));
  expect((await member.complete({ model: "beta" })).status).toBe(200);

  await page.goto("/admin/users");
  await choose("Newcomer", "Reset password");
  await page.getByLabel("Password", { exact: true }).fill("another password");
  await button(page, "Save").click();
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await signIn("another password");
  await choose("Newcomer", "Delete");
  await button(page, "Delete").click();
  await expect(page.getByText("new@example.com")).toHaveCount(0);
  await page.getByLabel("Role of Admin").selectOption("user");
  await expect(page.getByText("This is the only admin.")).toBeVisible();
});

test("a person changes their name, password, theme and language", async ({ world, signedIn }) => {
  const page = await signedIn(await world.addUser("settler"));
  await fromAccountMenu(page, "settler", "Settings");
  await page.getByLabel("Theme").selectOption("dark");
  await page.getByRole("tab", { name: "Account" }).click();
  await page.getByLabel("Name").fill("Renamed");
  await button(page, "Save").click();
  await page.getByLabel("Current password").fill(PASSWORD);
  await page.getByLabel("New password").fill("another password");
  await button(page, "Change password").click();
  await expect(page.getByText("The password is changed")).toBeVisible();
  await page.getByRole("tab", { name: "General" }).click();
  await page.getByLabel("Language").selectOption("zh-CN");
  await expect(page.getByRole("link", { name: "新对话" })).toBeVisible();
  await expect(page.getByRole("button", { name: "Renamed" })).toBeVisible();
  await expect(page.locator("html")).toHaveClass(/dark/);
  await expect(modelPicker(page)).toHaveText("alpha");
});

test("a Chinese browser gets Chinese, in the server's errors too", async ({ world, signedIn }) => {
  const page = await signedIn(world.user, { locale: "zh-CN" });
  world.provider.script = (call) => call.json(500, { error: { message: "Overloaded" } });
  await say(page, "你好");
  await page.reload();
  await expect(reply(page).getByRole("alert")).toHaveText("连接“Scripted”返回了 500：Overloaded重试");
  await expect(page.locator("html")).toHaveAttribute("lang", "zh-CN");
});

test("a search of the people is still shown after a look at the groups", async ({ world, signedIn }) => {
  const page = await signedIn(world.admin);
  await page.goto("/admin/users");
  await page.getByRole("searchbox").fill("ADMIN@");
  for (const name of ["Groups", "People"]) await page.getByRole("tab", { name }).click();
  await expect(page.getByRole("main").getByRole("listitem")).toHaveCount(1);
  await expect(page.getByRole("searchbox")).toHaveValue("ADMIN@");
});

test("a refused upload or import, and a log's times, are in the chosen language", async ({
  world,
  signedIn,
}) => {
  const content = ts(`valves: z.object({ limit: z.number().default(1) }), inlet() { console.log("Ran"); }`);
  await world.filter("taken", content);
  await world.user.complete();
  const page = await signedIn(world.admin, { locale: "en-US" });
  await fromAccountMenu(page, "Admin", "Settings");
  await page.getByLabel("Language").selectOption("zh-CN");
  await expect(modelPicker(page)).toHaveAccessibleName("模型");
  await expect(modelPicker(page)).toHaveText("alpha");
  const pick = (name: string, text: string) =>
    page
      .locator("input[type=file]")
      .setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(text) });

  const detail = "The server's disk is full, so this could not be saved.";
  await page.route("**/api/v1/files?*", (route) => route.fulfill({ status: 507, json: { detail } }));
  await pick("a.txt", "Notes");
  await expect.soft(page.getByRole("main").getByRole("alert")).toContainText("磁盘");

  await page.goto("/admin/functions");
  await button(page, "taken的更多操作").click();
  await page.getByRole("menuitem", { name: "日志" }).click();
  await expect.soft(page.getByRole("log").locator("time").first()).toHaveText(/^[\d:]+$/);
  await page.keyboard.press("Escape");

  await pick(
    "two.json",
    JSON.stringify([
      { id: "taken", content },
      { id: "odd", content, valves: { limit: "x" } },
    ]),
  );
  await button(page, "导入 2 项").click();
  await expect.soft(page.getByText(/^odd: /)).toContainText("配置项");
  await expect(page.getByRole("dialog").getByRole("alert").first()).toHaveText(/^\p{Script=Han}/u);
});

test("a draft outlasts its session, but is not shown to the next person at the tab", async ({
  world,
  signedIn,
}) => {
  const page = await signedIn(world.user);
  const box = messageBox(page);
  async function comeBackAs({ token }: { token: string }) {
    await page.context().clearCookies();
    await page.reload();
    await expect(page).toHaveURL(/login/);
    await page.context().addCookies([{ name: "token", value: token, url: world.server.url }]);
    await page.goto("/");
    await expect(modelPicker(page)).toHaveText("alpha");
  }
  await box.fill("Not sent yet");
  await comeBackAs(world.user);
  await expect(box).toHaveValue("Not sent yet");
  await comeBackAs(world.admin);
  await expect(box).toHaveValue("");
});
