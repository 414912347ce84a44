import { ts } from "../tests/support/world";
import { button, expect, test } from "./support/fixtures";
import { EVERY_VALVE } from "./support/samples";

test("each kind of valve has its control, its error and its way back to the default", async ({
  world,
  signedIn,
}) => {
  await world.filter("all", ts(`${EVERY_VALVE} inlet(body, ctx) { body.valves = ctx.valves; }`), {
    name: "All",
  });
  const page = await signedIn(world.admin);
  const responses: Promise<string>[] = [];
  page.on("response", (response) => response.url().includes("/valves") && responses.push(response.text()));
  const valve = (name: string) => page.locator(`fieldset[name=${name}]`);
  async function save() {
    await button(page, "Save").click();
    await expect(page.getByRole("dialog")).toHaveCount(0);
    await world.user.complete();
    return world.provider.last.valves;
  }

  await page.goto("/admin/functions");
  await button(page, "Valves of All").click();
  await expect(page.getByLabel("Greeting")).toHaveValue("Hello");
  await expect(page.getByLabel("Max turns")).toHaveAccessibleDescription(
    "How many turns to keep. From 1 to 10.",
  );
  await page.getByLabel("Greeting").fill("Two\nlines");
  await page.getByLabel("Max turns").fill("11");
  await page.getByRole("switch", { name: "Strict" }).click();
  await page.getByLabel("Tone").selectOption("warm");
  await page.getByLabel("Region").selectOption({ label: "Europe" });
  await page.getByRole("group", { name: "Checks" }).getByLabel("phone").check();
  await page.getByLabel("Words").fill("one, still one\n\n two ");
  await page.getByLabel("Token").fill("s3cret-value");
  await valve("ceiling").getByLabel("None").check();
  await page.getByLabel("Routes").fill("{ not json");
  await button(page, "Save").click();
  await expect(page.getByLabel("Max turns")).toBeFocused();
  await expect(valve("maxTurns").getByRole("alert")).toContainText("10");
  await expect(valve("routes").getByRole("alert")).toBeVisible();

  await page.getByLabel("Max turns").fill("7");
  await page.getByLabel("Routes").fill('{ "a": "b" }');
  const chosen = {
    greeting: "Two\nlines",
    maxTurns: 7,
    strict: true,
    tone: "warm",
    region: "eu",
    checks: ["email", "phone"],
    words: ["one, still one", "two"],
    token: "s3cret-value",
    ceiling: null,
    routes: { a: "b" },
  };
  expect(await save()).toEqual(chosen);

  await button(page, "Valves of All").click();
  await expect(page.getByLabel("Token")).toHaveAttribute("placeholder", /^Stored/);
  await button(valve("maxTurns"), "Reset to default").click();
  await button(valve("ceiling"), "Reset to default").click();
  await expect(page.getByLabel("Max turns")).toHaveValue("5");
  expect(await save()).toEqual({ ...chosen, maxTurns: 5, ceiling: 0.5 });
  expect((await Promise.all(responses)).join()).not.toContain("s3cret-value");
});
