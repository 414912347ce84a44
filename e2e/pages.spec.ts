// Visits every page and dialog. With SCREENSHOTS set to a folder, it also saves a picture of each.
import AxeBuilder from "@axe-core/playwright";
import type { Page } from "@playwright/test";
import { createTranslator } from "next-intl";
import en from "../messages/en.json" with { type: "json" };
import zh from "../messages/zh-CN.json" with { type: "json" };
import { linearChat } from "../tests/support/chats";
import { PASSWORD } from "../tests/support/client";
import { ts, tsTools, World } from "../tests/support/world";
import { ask, button, expect, messageBox, modelPicker, say, test } from "./support/fixtures";
import { EVERY_VALVE, LASTING_EVENTS } from "./support/samples";

const GLOBE = `data:image/svg+xml,${encodeURIComponent('<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24" fill="none" stroke="black" stroke-width="2"><circle cx="12" cy="12" r="9"/><path d="M3 12h18M12 3c-5 5-5 13 0 18M12 3c5 5 5 13 0 18"/></svg>')}`;
const MARKDOWN = `You have **25 days** a year [1].\n\n| Year | Days |\n| --- | --- |\n| First | 20 |\n| Later | 25 |\n\n- Ask your lead\n- Then file \`leave.md\`, as [the policy](https://example.com) says\n\n\`\`\`ts\nconst left = 25 - taken; // days\n\`\`\`\n\nIt builds up as $d = 25t$:\n\n$$d = \\sum_{m=1}^{12} \\frac{25}{12}$$`;

for (const [width, colorScheme, locale] of [
  [1440, "light", "en"],
  [1440, "dark", "zh-CN"],
  [390, "dark", "en"],
  [390, "light", "zh-CN"],
] as const) {
  test(`every page at ${width} px, ${colorScheme}, in ${locale}`, async ({ world, signedIn }) => {
    test.slow();
    const t = createTranslator({ locale, messages: locale === "en" ? en : zh });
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
    await world.filter("policy", ts(`description: "Keeps to company policy.",\n${EVERY_VALVE}\n${refuse}`), {
      name: "Policy",
      valves: { strict: true },
    });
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

    const daysAgo = (days: number) => ({ updated_at: Date.now() - days * 86_400_000, pinned: days === 9 });
    await world.admin.call(
      "/api/v1/chats/import",
      ["Onboarding plan", "季度报告提纲", "Leave in August"].map((title, i) =>
        linearChat(title, ["How do I plan my leave?", "Early."], daysAgo(i * 4 + 1)),
      ),
    );
    const page = await signedIn(world.admin, { locale });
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
    await messageBox(page).fill("#staff");
    await expect(page.getByText(/It is empty|文件为空/)).toBeVisible();
    await expect(page.getByRole("option").first()).toBeVisible();
    await check("attachments");
    await button(page, t("files.remove", { name: "empty.txt" })).click();
    await messageBox(page).fill("");
    await checkOpened("model-picker", modelPicker(page));
    await checkOpened("integrations", button(page, t("filters.integrations")));
    await checkOpened("user-valves", button(page, "Answer in…"), page.getByLabel("Language"));
    await checkOpened("chat-settings", button(page, t("chatSettings.title")));
    await ask(page, "How much leave do I have?");
    await expect(button(page, t("chat.tool.allow"))).toBeVisible();
    await check("approval");
    await button(page, t("chat.tool.allow")).click();
    await page.getByRole("button", { name: "book_leave" }).click();
    await expect(page.locator("pre code span[style]").first()).toBeVisible();
    await check("chat");
    await checkOpened(
      "trace",
      button(page, t("traces.one")),
      page.getByRole("button", { name: /^Handbook/ }).and(page.locator("[role=dialog] *")),
    );
    await say(page, "And what about my salary?");
    await check("refusal");
    if (width < 400) await checkOpened("sidebar", button(page, t("sidebar.open")));

    await button(page, t("chat.retry")).click();
    await expect(page.getByText("2/2")).toBeVisible();
    await button(page, t("common.edit")).last().click();
    await check("edit");
    await page.keyboard.press("Control+k");
    await page.keyboard.type("plan");
    await expect(page.getByRole("option").first()).toContainText("How do I plan");
    await check("search");
    await page.keyboard.press("Escape");
    if (width < 400) await button(page, t("sidebar.open")).click();
    await button(page, "Admin").click();
    await page.getByRole("menuitem", { name: t("settings.title"), exact: true }).click();
    for (const tab of ["general", "account", "apiKeys", "chats"]) {
      await page.getByRole("tab", { name: t(`settings.${tab}`) }).click();
      await check(`settings-${tab}`);
    }
    await page.goto("/?temporary");
    await expect(page.getByText(t("chat.temporaryText"))).toBeVisible();
    await check("temporary");
    await page.goto("/admin/users");
    await page.getByRole("tab", { name: t("groups.title") }).click();
    await checkOpened("group", button(page, t("groups.new")));

    for (const [name, path, ready] of [
      ["users", "users", "user@example.com"],
      ["models", "models", "Help desk"],
      ["model-editor", "models/edit?id=desk", t("models.chain")],
      ["function-editor", "functions/edit?id=policy", "defineFilter"],
      ["toolkit-editor", "tools/edit?id=leave", "book_leave"],
      ["tools", "tools", "Leave"],
      ["traces", "traces", "desk"],
      ["audit", "audit", t("audit.actions.modelSaved", { subject: "desk" })],
      ["connections", "connections", t("connections.modelCount", { count: 2 })],
    ]) {
      await page.goto(`/admin/${path}`);
      await expect(page.getByRole("main").getByText(ready).first()).toBeVisible();
      await expect(page.getByRole("main").locator("[aria-current=page]")).toBeInViewport({ ratio: 0.9 });
      await check(name);
    }
    await checkOpened("connection", button(page, t("connections.add")));

    await page.goto("/knowledge");
    await checkOpened("knowledge", button(page, t("knowledge.new")));
    await page.goto(`/knowledge?id=${id}`);
    await expect(page.getByRole("link", { name: "leave.md" })).toBeVisible();
    await check("collection");

    await page.goto("/admin/tools");
    await checkOpened("tool-server", button(page, t("servers.add")));

    await page.goto("/admin/functions/edit?id=policy");
    for (const tab of ["revisions", "cases", "try"]) {
      await page.getByRole("tab", { name: t(`workbench.${tab}`) }).click();
      if (tab === "try") await button(page, t("workbench.run")).click();
      if (tab === "try")
        await page
          .getByRole("region", { name: t("workbench.result") })
          .getByRole("figure")
          .last()
          .scrollIntoViewIfNeeded();
      await check(`workbench-${tab}`);
    }

    await page.goto("/admin/functions");
    await checkOpened(
      "gallery",
      button(page, t("functions.gallery")),
      page.getByRole("dialog").getByRole("listitem").first(),
    );
    await checkOpened(
      "functions",
      button(page, t("common.moreFor", { name: "Policy" })),
      page.getByRole("menu"),
    );
    await checkOpened(
      "valves",
      button(page, t("functions.valvesOf", { name: "Policy" })),
      page.getByLabel("Greeting"),
    );
    await page
      .locator("input[type=file]")
      .setInputFiles({ name: "tidy.ts", mimeType: "text/plain", buffer: Buffer.from(ts(EVERY_VALVE)) });
    await expect(page.getByRole("dialog")).toContainText("defineFilter");
    await check("import");

    await page.goto("about:blank");
    await page.context().clearCookies();
    await page.goto("/login");
    await check("login");
  });
}

test("every page of a new installation, while it has nothing to list", async ({ page }) => {
  test.slow();
  const world = await new World().startEmpty();
  try {
    const { url } = world.server;
    await page.request.post(`${url}/api/v1/auths/signup`, {
      data: { name: "Admin", email: "admin@example.com", password: PASSWORD },
    });
    async function check(name: string, text: string) {
      await expect(page.getByText(text).first()).toBeVisible();
      for (const [width, colorScheme] of [
        [1440, "dark"],
        [390, "light"],
      ] as const) {
        await page.setViewportSize({ width, height: 900 });
        await page.emulateMedia({ colorScheme });
        await expect(page.locator("html")).toContainClass(colorScheme);
        await page.getByText(text).first().scrollIntoViewIfNeeded();
        await checkPage(page, `empty-${name}-${width}-${colorScheme}`);
      }
    }
    for (const [path, text] of [
      ["knowledge", en.knowledge.emptyTitle],
      ["admin/connections", en.connections.emptyTitle],
      ["admin/functions", en.functions.emptyTitle],
      ["admin/tools", en.tools.emptyTitle],
      ["admin/traces", en.traces.none],
      ["admin/audit", en.audit.none],
    ]) {
      await page.goto(`${url}/${path}`);
      await check(path.replace("admin/", ""), text);
    }
    await page.goto(`${url}/admin/functions/create`);
    for (const [tab, text] of [
      ["try", "safe"],
      ["cases", "noCases"],
      ["revisions", "noRevisions"],
    ]) {
      await page.getByRole("tab", { name: en.workbench[tab] }).click();
      await check(tab, en.workbench[text]);
    }
  } finally {
    await world.stop();
  }
});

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
