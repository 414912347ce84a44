import { LANGUAGES, ts, tsAction } from "../tests/support/world";
import { button, expect, pickModel, reply, say, test } from "./support/fixtures";

for (const language of LANGUAGES) {
  test(`a pipe and an action are made from their templates, in ${language}`, async ({ world, signedIn }) => {
    const admin = await signedIn(world.admin);
    for (const [type, output] of [
      ["pipe", /^HELLO! /],
      ["action", "> Noted"],
    ] as const) {
      await admin.goto("/admin/functions/create");
      await admin.getByLabel("Type", { exact: true }).selectOption(type);
      await admin.getByLabel("Language").selectOption(language);
      await admin.getByRole("tab", { name: "Try it" }).click();
      await button(admin, "Valves and answers").click();
      await admin.getByLabel("answer to a question").fill("Noted");
      await button(admin, "Run").click();
      await expect(admin.getByRole("figure", { name: "Output" })).toHaveText(output);
      await button(admin, "Save").click();
      await button(admin, "Activate").click();
      await expect(admin.getByText(/among the models|choose where it applies/)).toBeVisible();
    }
    await admin.goto("/admin/models/edit?id=shouter");
    await admin.getByRole("checkbox", { name: "Add a note" }).check();
    await button(admin, "Save").click();
    await expect(admin).toHaveURL("/admin/models");
    await admin.goto("/admin/functions");
    await admin.getByLabel("Type", { exact: true }).selectOption("pipe");
    await expect(admin.getByRole("main").getByRole("listitem")).toContainText(["ShouterPipe"]);
    await expect(admin.getByText("Add a note")).toHaveCount(0);

    const page = await signedIn(world.user);
    await pickModel(page, "Shouter");
    await say(page, "quiet please");
    await expect(reply(page)).toContainText("QUIET PLEASE");
    await button(page, "Add a note").click();
    await page.getByLabel("Answer", { exact: true }).fill("Too loud");
    await button(page, "Confirm").click();
    await expect(reply(page).getByRole("blockquote")).toHaveText("Too loud");
    await page.reload();
    await expect(reply(page).getByRole("blockquote")).toHaveText("Too loud");
  });
}

test("a global action is not counted among a model's filters", async ({ world, signedIn }) => {
  await world.filter("guard", ts("inlet() {}"));
  await world.filter("note", tsAction("action() {}"));
  const page = await signedIn(world.admin);
  await page.goto("/admin/models");
  await expect(page.getByText(/^\d filters?$/)).toHaveText(["1 filter", "1 filter"]);
});
