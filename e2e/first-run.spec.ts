import { PASSWORD } from "../tests/support/client";
import { ts, World } from "../tests/support/world";
import { button, expect, messageBox, paste, reply, say, test } from "./support/fixtures";

const world = new World();
test.describe.configure({ mode: "serial" });
test.beforeAll(() => world.startEmpty());
test.afterAll(() => world.stop());

test("from an empty server to a filter that changes a chat and an API call", async ({ page, request }) => {
  const { provider, server } = world;
  await page.goto(server.url);
  await page.getByLabel("Name").fill("Admin");
  await page.getByLabel("Email").fill("admin@example.com");
  await page.getByLabel("Password").fill("short");
  await button(page, "Create admin account").click();
  await expect(page.getByLabel("Password")).toHaveAccessibleDescription("Use at least 8 characters.");
  await page.getByLabel("Password").fill(PASSWORD);
  await page.keyboard.press("Enter");

  await page.getByRole("link", { name: "try filters on Echo" }).click();
  await expect(page.getByRole("heading", { name: "Echo (not an LLM)" })).toBeVisible();
  await say(page, "Is anyone **there**?");
  await expect(reply(page)).toContainText("Is anyone there?");

  await page.goto(`${server.url}/admin/connections`);
  await button(page, "Ollama").click();
  await expect(page.getByLabel("URL")).toHaveValue("http://localhost:11434/v1");
  await page.getByLabel("URL").fill(provider.url);
  await button(page, "Test").click();
  await expect(page.getByText("It works, and offers 2 models.")).toBeVisible();
  await page.getByLabel("URL").fill(`${provider.url}/other`);
  await expect(page.getByText("It works")).toHaveCount(0);
  await page.getByLabel("URL").fill(provider.url);
  await button(page, "Save").click();
  await expect(page.getByRole("switch", { name: "Ollama" })).toBeChecked();

  await page.getByRole("link", { name: "Functions" }).click();
  await page.getByRole("link", { name: "New function" }).click();
  await expect(page.getByText("This code runs on the server")).toBeVisible();
  await paste(page, ts(`  title: "Shout",\n  stream(event {`));
  await button(page, "Save").click();
  await expect(page.getByText(/^Line 4: Expected/)).toBeVisible();
  await expect(page.locator(".cm-lintRange-error")).toContainText("stream(event {");
  await paste(
    page,
    ts(`  title: "Shout",\n  ...replaceInStream(/[a-z]/, ([letter]) => letter.toUpperCase()),`),
  );
  await page.keyboard.press("ControlOrMeta+s");
  await button(page, "Activate").click();
  await button(page, "Make global").click();
  await page.getByRole("link", { name: "Try it in a chat" }).click();

  await expect(page.getByRole("heading", { name: "alpha" })).toBeVisible();
  await say(page, "Hi");
  await expect(reply(page)).toContainText("HELLO THERE");

  await button(page, "Admin").click();
  await page.getByRole("menuitem", { name: "Settings" }).click();
  await page.getByRole("tab", { name: "API keys" }).click();
  await page.getByLabel("Name for a new key").fill("Laptop");
  await button(page, "Create key").click();
  await expect(page.getByLabel("Your new key")).toHaveValue(/^sk-\w{48}$/);
  const answer = await request.post(`${server.url}/v1/chat/completions`, {
    headers: { authorization: `Bearer ${await page.getByLabel("Your new key").inputValue()}` },
    data: { model: "alpha", messages: [{ role: "user", content: "Hi" }] },
  });
  expect((await answer.json()).choices[0].message.content).toBe("HELLO THERE");
});

for (const host of ["127.0.0.1", "localhost"]) {
  test(`signing in and out at ${host}`, async ({ page }) => {
    const url = world.server.url.replace("127.0.0.1", host);
    await page.goto(`${url}/admin/users`);
    await expect(page).toHaveURL(`${url}/login`);
    await page.getByLabel("Email").fill("admin@example.com");
    await page.getByLabel("Password").fill("not the password");
    await button(page, "Sign in").click();
    await expect(page.getByText("The e-mail address or the password is wrong.")).toBeVisible();
    await page.getByLabel("Password").fill(PASSWORD);
    await button(page, "Sign in").click();
    await expect(page).toHaveURL(`${url}/`);

    await button(page, "Admin").click();
    await page.getByRole("menuitem", { name: "Sign out" }).click();
    await expect(page).toHaveURL(`${url}/login`);
    await page.goto(url);
    await expect(page).toHaveURL(`${url}/login`);
  });
}

test("a second person waits for approval, and is kept out of the admin's pages", async ({
  page,
  browser,
}) => {
  const { url } = world.server;
  await page.goto(url);
  await button(page, "Create an account").click();
  await page.getByLabel("Name").fill("Newcomer");
  await page.getByLabel("Email").fill("new@example.com");
  await page.getByLabel("Password").fill(PASSWORD);
  await button(page, "Create account").click();
  await expect(page.getByRole("heading", { name: "Waiting for approval" })).toBeVisible();

  const admin = await (await browser.newContext()).newPage();
  await admin.request.post(`${url}/api/v1/auths/signin`, {
    data: { email: "admin@example.com", password: PASSWORD },
  });
  await admin.goto(`${url}/admin/users`);
  await button(admin, "Approve").click();
  await expect(messageBox(page)).toBeVisible();
  await page.goto(`${url}/admin/functions`);
  await expect(page).toHaveURL(`${url}/`);
});
