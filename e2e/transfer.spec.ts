import { readFileSync } from "node:fs";
import { FUNCTIONS, ts } from "../tests/support/world";
import { button, drop, expect, test } from "./support/fixtures";

const source = ts(
  `  title: "Tagger",\n  valves: z.object({ tag: z.string().default("a"), token: secret().default("") }),`,
);
const file = (name: string, text: string) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });

test("an export imports again, switched off, with its valves and without its secrets", async ({
  world,
  signedIn,
}) => {
  await world.filter("tagger", source, { name: "Tagger", valves: { tag: "b", token: "s3cret-value" } });
  await world.model("custom", {
    base_model_id: "alpha",
    params: { system: "Be brief." },
    meta: { filterIds: ["tagger"] },
  });
  const page = await signedIn(world.admin);
  async function exported(section: string) {
    await page.goto(`/admin/${section}`);
    const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Export").click()]);
    return readFileSync(await download.path(), "utf8");
  }
  const [functions, models] = [await exported("functions"), await exported("models")];
  expect(functions).not.toContain("s3cret-value");
  await world.reset();

  await page.reload();
  await expect(page.getByRole("switch")).toHaveCount(2);
  await page.locator("input[type=file]").setInputFiles(file("models.json", models));
  await expect(page.getByRole("dialog")).toContainText(
    "not installed, and runs without them until they are: tagger",
  );
  await button(page, "Import 1 item").click();
  await expect(page.getByRole("switch", { name: "custom" })).toBeChecked();

  await page.getByRole("link", { name: "Functions" }).click();
  await expect(page.getByText("No functions yet")).toBeVisible();
  const broken = { id: "broken", name: "Broken", content: "export default {" };
  const items = [...JSON.parse(functions), { name: "Hollow" }, broken];
  await page.locator("input[type=file]").setInputFiles(file("functions.json", JSON.stringify(items)));
  await expect(page.getByRole("textbox", { name: "Source code of Tagger" })).toContainText('title: "Tagger"');
  await expect(page.getByText("Hollow is left out")).toBeVisible();
  expect(await world.admin.call(`${FUNCTIONS}/list`)).toEqual([]);
  await button(page, "Import 2 items").click();
  await expect(page.getByRole("dialog")).toContainText(/Broken\s*Line \d+:/);
  await button(page, "Cancel").click();
  await expect(page.getByRole("switch", { name: "Tagger" })).not.toBeChecked();
  expect(await world.admin.call(`${FUNCTIONS}/id/tagger/valves`)).toEqual({ tag: "b" });
  expect(await world.admin.call("/api/v1/models/model?id=custom")).toMatchObject({
    params: { system: "Be brief." },
    meta: { filterIds: ["tagger"] },
  });
});

test("a dropped source file is shown, and imports under a free id", async ({ world, signedIn }) => {
  await world.filter("my_tagger", source);
  const page = await signedIn(world.admin);
  await page.goto("/admin/functions");
  await expect(page.getByRole("switch")).toBeVisible();
  await drop(page, "My Tagger.ts", `\uFEFF\`\`\`ts\n${source}\`\`\`\n`.replaceAll("\n", "\r\n"));
  await expect(page.getByLabel("ID", { exact: true })).toHaveAccessibleDescription(/has this ID already/);
  await page.getByLabel("ID", { exact: true }).fill("second");
  await button(page, "Import 1 item").click();
  await expect(page.getByRole("switch", { name: "Tagger", exact: true })).not.toBeChecked();
  expect((await world.admin.call(`${FUNCTIONS}/id/second`)).content).toBe(source);
});
