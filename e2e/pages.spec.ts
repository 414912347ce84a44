// Visits every page and dialog. With SCREENSHOTS set to a folder, it also saves a picture of each.
import AxeBuilder from "@axe-core/playwright";
import type { Page } from "@playwright/test";
import { ts, tsTools } from "../tests/support/world";
import { ask, button, expect, modelPicker, say, test } from "./support/fixtures";
import { EVERY_VALVE, LASTING_EVENTS } from "./support/samples";

const GLOBE = `data:image/svg+xml,${encodeURIComponent('<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24" fill="none" stroke="black" stroke-width="2"><circle cx="12" cy="12" r="9"/><path d="M3 12h18M12 3c-5 5-5 13 0 18M12 3c5 5 5 13 0 18"/></svg>')}`;
const MARKDOWN = `You have **25 days** a year [1].\n\n| Year | Days |\n| --- | --- |\n| First | 20 |\n| Later | 25 |\n\n- Ask your lead\n- Then file \`leave.md\`, as [the policy](https://example.com) says\n\n\`\`\`ts\nconst left = 25 - taken; // days\n\`\`\``;

for (const width of [1440, 390]) {
  for (const colorScheme of ["light", "dark"] as const) {
    test(`every page at ${width} px, ${colorScheme}`, async ({ world, signedIn }) => {
      test.slow();
      const language = `userValves: z.object({ language: z.enum(["English", "中文"]).default("English") })`;
      const events = `async inlet(body, ctx) { ${LASTING_EVENTS} }`;
      await world.filter(
        "handbook",
        ts(`description: "Looks questions up in the handbook.", toggle: true, ${events}`),
        { name: "Handbook", global: false },
      );
      await world.filter(
        "answer_in",
        ts(
          `description: "Sets the reply’s language.", toggle: true, icon: "${GLOBE}", ${language}, inlet() {}`,
        ),
        { name: "Answer in…" },
      );
      const refuse = `inlet(body) { if (lastMessage(body, "user").content.includes("salary")) throw new Error("Pay is not discussed here."); }`;
      await world.filter(
        "policy",
        ts(`description: "Keeps to company policy.",\n${EVERY_VALVE}\n${refuse}`),
        { name: "Policy", valves: { strict: true } },
      );
      await world.filter("draft", ts(`outlet(body) { body.messages = []; }`), {
        name: "Draft",
        active: false,
        global: false,
      });
      await world.toolkit(
        "leave",
        tsTools(
          `book_leave: { description: "Books leave.", needsApproval: true, execute: () => ({ booked: true }) }`,
        ),
        { name: "Leave" },
      );
      const meta = {
        toolIds: ["leave"],
        description: "Answers questions about working here.",
        filterIds: ["handbook"],
        defaultFilterIds: ["handbook", "answer_in"],
      };
      await world.model("desk", { name: "Help desk", base_model_id: "alpha", meta });
      world.provider.rounds(
        (call) => call.calls(["book_leave", { days: 2 }]),
        (call) => call.say(MARKDOWN).end(),
      );

      const page = await signedIn(world.admin);
      await page.setViewportSize({ width, height: width > 400 ? 900 : 844 });
      await page.emulateMedia({ colorScheme });
      const check = (name: string) => checkPage(page, `${name}-${width}-${colorScheme}`);
      async function checkOpened(name: string, opener, shown = page.getByRole("dialog")) {
        await opener.click();
        await expect(shown).toBeVisible();
        await check(name);
        await page.keyboard.press("Escape");
        await expect(shown).toHaveCount(0);
      }

      await check("new-chat");
      const { id } = await world.admin.call("/api/v1/knowledge/create", {
        name: "Staff handbook",
        description: "How things work here.",
      });
      const stored = await world.admin.upload("leave.md", "Leave is 25 days.");
      await world.admin.call(`/api/v1/knowledge/${id}/file/add`, { file_id: stored.id });
      await page.locator("input[type=file]").setInputFiles(
        ["notes.md", "empty.txt"].map((name, i) => ({
          name,
          mimeType: "text/plain",
          buffer: Buffer.from(i ? "" : "Notes"),
        })),
      );
      await page.getByLabel("Message").fill("#staff");
      await expect(page.getByText("It is empty")).toBeVisible();
      await expect(page.getByRole("option").first()).toBeVisible();
      await check("attachments");
      await button(page, "Remove empty.txt").click();
      await page.getByLabel("Message").fill("");
      await checkOpened("model-picker", modelPicker(page));
      await checkOpened("integrations", button(page, "Integrations"));
      await checkOpened("user-valves", button(page, "Answer in…"), page.getByLabel("Language"));
      await checkOpened("chat-settings", button(page, "Chat settings"));
      await ask(page, "How much leave do I have?");
      await expect(button(page, "Allow")).toBeVisible();
      await check("approval");
      await button(page, "Allow").click();
      await page.getByRole("button", { name: "book_leave" }).click();
      await expect(page.locator("pre code span[style]").first()).toBeVisible();
      await check("chat");
      await say(page, "And what about my salary?");
      await check("refusal");
      if (width < 400) await checkOpened("sidebar", button(page, "Open the sidebar"));

      for (const [name, path, ready] of [
        ["users", "users", "user@example.com"],
        ["models", "models", "Help desk"],
        ["model-editor", "models/edit?id=desk", "What will run"],
        ["function-editor", "functions/edit?id=policy", "defineFilter"],
        ["toolkit-editor", "tools/edit?id=leave", "book_leave"],
        ["tools", "tools", "Calculator"],
        ["connections", "connections", "2 models"],
      ]) {
        await page.goto(`/admin/${path}`);
        await expect(page.getByText(ready).first()).toBeVisible();
        await check(name);
      }
      await checkOpened("connection", button(page, "Add connection"));

      await page.goto("/knowledge");
      await checkOpened("knowledge", button(page, "New collection"));
      await page.goto(`/knowledge?id=${id}`);
      await expect(page.getByRole("link", { name: "leave.md" })).toBeVisible();
      await check("collection");

      await page.goto("/admin/tools");
      await checkOpened("tool-server", button(page, "Add server"));

      await page.goto("/admin/functions");
      await checkOpened("functions", button(page, "More for Policy"), page.getByRole("menu"));
      await checkOpened("valves", button(page, "Valves of Policy"), page.getByLabel("Greeting"));
      await page
        .locator("input[type=file]")
        .setInputFiles({ name: "tidy.ts", mimeType: "text/plain", buffer: Buffer.from(ts(EVERY_VALVE)) });
      await expect(page.getByRole("dialog")).toContainText("defineFilter");
      await check("import");

      await page.context().clearCookies();
      await page.goto("/login");
      await check("login");
    });
  }
}

async function checkPage(page: Page, name: string) {
  if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}.png` });
  const { violations } = await new AxeBuilder({ page }).exclude("iframe").analyze();
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  expect
    .soft(
      serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html.slice(0, 200)}`)),
      name,
    )
    .toEqual([]);
  expect
    .soft(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `${name} fits`)
    .toBe(true);
}
