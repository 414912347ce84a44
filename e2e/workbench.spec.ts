import { FUNCTIONS, ts } from "../tests/support/world";
import { button, expect, paste, reply, say, test } from "./support/fixtures";

const SOURCES = {
  TypeScript: (key: string, mask: string) => `import { defineFilter } from "sluice";
export default defineFilter({
  title: "Mask",
  inlet(body) {
    const last = body.${key}.at(-1);
    last.content = String(last.content).replace("secret", "${mask}");
  },
});`,
  Python: (key: string, mask: string) => `"""\ntitle: Mask\n"""
class Filter:
    def inlet(self, body): last = body["${key}"][-1]; last["content"] = last["content"].replace("secret", "${mask}")`,
};

for (const [language, source] of Object.entries(SOURCES)) {
  test(`an author finds a fault, fixes it, reads a trace and rolls back, in ${language}`, async ({
    world,
    signedIn,
  }) => {
    const page = await signedIn(world.admin);
    const tab = (name: string) => page.getByRole("tab", { name }).click();
    const result = page.getByRole("region", { name: "Result" });
    await page.goto("/admin/functions/create");
    await paste(page, source("mesages", "[x]"));
    await tab("Try it");
    await page.getByLabel("Sample text 1").fill("my secret");
    await button(page, "Run").click();
    await expect(result).toContainText(/Failed.*Line 5: (TypeError|KeyError)/);
    await expect(page.locator(".cm-lintRange-error").first()).toBeVisible();

    await paste(page, source("messages", "[x]"));
    await button(page, "Run").click();
    await expect(result.locator("del")).toContainText("my secret");
    await expect(result.getByRole("figure", { name: "Output" })).toHaveText("my [x]");
    expect(await world.admin.call(`${FUNCTIONS}/list`)).toEqual([]);
    await button(page, "Save").click();
    await button(page, "Activate").click();
    await button(page, "Make global").click();
    await button(page, "Keep as a case").click();
    await page.getByLabel("Name of the case").fill("Hides it");
    await page.keyboard.press("Enter");
    await expect(page.getByRole("dialog")).toHaveCount(0);

    await page.getByRole("link", { name: "Try it in a chat" }).click();
    await say(page, "A real secret");
    await button(reply(page), "Trace").click();
    await page.getByRole("button", { name: "Mask inlet" }).click();
    await expect(page.getByRole("dialog").locator("ins")).toContainText("A real [x]");
    await page.getByRole("link", { name: "Try it" }).click();
    await expect(page.getByLabel("Sample text 1")).toHaveValue("A real secret");
    await expect(page.getByLabel("Typed reply")).toHaveValue("Hello there");

    await paste(page, source("messages", "[y]"));
    await button(page, "Save").click();
    await expect(page.getByText("1 case has changed: Hides it")).toBeVisible();
    await tab("Revisions");
    await expect(page.getByRole("tabpanel").locator("ins")).toContainText("[y]");
    await button(page, "Roll back to 1").click();
    await expect(page.getByRole("textbox", { name: "Source code" })).toContainText("[x]");
    await tab("Cases");
    await expect(page.getByText("As expected")).toBeVisible();
    await world.user.complete("secret");
    expect(world.provider.last.messages[0].content).toBe("[x]");

    await page.getByRole("link", { name: "Functions" }).click();
    await expect(page.getByText(/^2 calls · 0 errors · median/)).toBeVisible();
    await page.getByRole("link", { name: "Traces" }).click();
    await button(page, "alpha").first().click();
    await expect(page.getByRole("dialog")).toContainText(/Mask inletChanged.*only for your own chats/);
  });
}

test("the editor completes names, and marks a mistake as it is typed", async ({ world, signedIn }) => {
  const page = await signedIn(world.admin);
  await page.goto("/admin/functions/create");
  await page.getByText("body.messages.unshift").click();
  await page.keyboard.press("End");
  for (const [typed, offered] of [
    ["replaceI", "replaceInStream"],
    ["ctx.", "retrieve"],
    ["ctx.valves.", "instruction"],
  ]) {
    await page.keyboard.type(` ${typed}`);
    await expect(page.getByRole("listbox")).toContainText(offered);
    await page.keyboard.press("Escape");
  }
  await paste(
    page,
    SOURCES.TypeScript("messages", "x").replace("inlet(body) {", "inlet(body, ctx) { ctx.usr;"),
  );
  await expect(page.locator(".cm-lintRange").first()).toHaveText("usr");
});

test("a filter from the gallery is installed with one click", async ({ world, signedIn }) => {
  const page = await signedIn(world.admin);
  await page.goto("/admin/functions");
  await button(page, "Gallery").click();
  await button(page, "Install PII shield").click();
  await expect(button(page, "Installed")).toBeVisible();
  await page.keyboard.press("Escape");
  await page.getByRole("switch", { name: "PII shield" }).click();
  await button(page, "Global: PII shield").click();
  await expect(button(page, "Global: PII shield")).toHaveAttribute("aria-pressed", "true");
  await world.user.complete("me@example.com");
  expect(world.provider.last.messages[0].content).toMatch(/^\[EMAIL_/);
});

const limitedTo = (max: number) =>
  ts(`valves: z.object({ limit: z.number().max(${max}).default(0) }), inlet() {}`);

test("Save anyway is offered only for the code that was refused", async ({ world, signedIn }) => {
  await world.filter("f", limitedTo(9), { valves: { limit: 8 } });
  const page = await signedIn(world.admin);
  await page.goto("/admin/functions/edit?id=f");
  await paste(page, limitedTo(1));
  await button(page, "Save").click();
  await expect(button(page, "Save anyway")).toBeVisible();
  await paste(page, limitedTo(2));
  await expect(button(page, "Save anyway")).toHaveCount(0);
  await button(page, "Save").click();
  await button(page, "Save anyway").click();
  await expect.poll(async () => (await world.admin.call(`${FUNCTIONS}/id/f`)).content).toBe(limitedTo(2));
});

test("Save anyway is offered only for the revision that was refused", async ({ world, signedIn }) => {
  await world.filter("f", limitedTo(1));
  for (const max of [2, 9])
    await world.admin.call(`${FUNCTIONS}/id/f/update`, { name: "f", content: limitedTo(max) });
  await world.admin.call(`${FUNCTIONS}/id/f/valves/update`, { limit: 8 });
  const stored = async () => (await world.admin.call(`${FUNCTIONS}/id/f`)).content;
  const page = await signedIn(world.admin);
  await page.goto("/admin/functions/edit?id=f");
  await page.getByRole("tab", { name: "Revisions" }).click();
  await button(page, "Roll back to 2").click();
  await expect(button(page, "Save anyway")).toBeVisible();
  await page.getByLabel("Compare").selectOption("1");
  await button(page, "Roll back to 1").click();
  await expect(page.getByRole("tabpanel").getByRole("alert")).toContainText("<=1");
  expect(await stored()).toBe(limitedTo(9));
  await button(page, "Save anyway").click();
  await expect.poll(stored).toBe(limitedTo(1));
});

test("a trial run takes the request's other fields, and refuses those that are no object", async ({
  world,
  signedIn,
}) => {
  await world.filter("f", ts("inlet(body) { body.seed += 1; }"));
  const page = await signedIn(world.admin);
  await page.goto("/admin/functions/edit?id=f");
  await page.getByRole("tab", { name: "Try it" }).click();
  await page.getByRole("tabpanel").getByLabel("Model", { exact: true }).selectOption("alpha");
  await page.getByLabel("Answered by").selectOption("model");
  await button(page, "Valves and answers").click();
  await page.getByLabel("Other request fields").fill("[6]");
  await button(page, "Run").click();
  await expect(page.getByText("Other request fields must be a JSON object.")).toBeVisible();
  await page.getByLabel("Other request fields").fill('{ "seed": 6, "params": { "temperature": 0.3 } }');
  await button(page, "Run").click();
  await expect(page.getByRole("figure", { name: "Output" })).toHaveText("Hello there");
  expect(world.provider.last).toMatchObject({ seed: 7, temperature: 0.3 });
});

test("a save runs the cases, also while they still run on the save before it", async ({
  world,
  signedIn,
}) => {
  const marking = (mark: string) => ts(`inlet(body) { body.messages[0].content = "${mark}"; }`);
  await world.filter("f", marking("first"));
  const sample = { messages: [{ role: "user", content: "Hi" }] };
  await world.admin.call(`${FUNCTIONS}/id/f/cases`, { name: "Marks", sample, expected: "Something else" });
  const page = await signedIn(world.admin);
  await page.goto("/admin/functions/edit?id=f");
  await page.getByRole("tab", { name: "Cases" }).click();
  // The first run is never answered.
  await page.route("**/cases/run", () => {}, { times: 1 });
  await paste(page, marking("second"));
  await Promise.all([page.waitForRequest("**/cases/run"), button(page, "Save").click()]);
  await paste(page, marking("third"));
  await button(page, "Save").click();
  await expect(page.getByRole("figure", { name: "Changes" })).toContainText("third");
});

test("older traces and changes come as their lists are scrolled", async ({ world, signedIn }) => {
  await world.filter("f", ts(`inlet() { throw new Error("No."); }`));
  for (let i = 0; i < 60; i++) {
    await world.model(`paged-${i}`, { base_model_id: "alpha" });
    await world.user.complete({ model: `paged-${i}` });
  }
  await expect.poll(async () => (await world.admin.call("/api/v1/traces"))[0]?.model).toBe("paged-59");
  const page = await signedIn(world.admin);
  const rows = page.getByRole("main").getByRole("listitem").filter({ hasText: "paged-" });
  for (const list of ["traces", "audit"]) {
    await page.goto(`/admin/${list}`);
    await expect(rows).toHaveCount(50);
    await rows.last().hover();
    await page.mouse.wheel(0, 500);
    await expect(rows).toHaveCount(60);
    await expect(rows.last()).toContainText("paged-0");
  }
});
