import { linearChat } from "../tests/support/chats";
import { ts } from "../tests/support/world";
import { ask, button, expect, messageBox, openImported, reply, say, test } from "./support/fixtures";

test("a reply has tables, code to copy, maths, reasoning and its tokens", async ({ world, signedIn }) => {
  world.provider.replies(
    "<think>Let me see.</think>\n\n| a | b |\n| - | - |\n| 1 | 2 |\n\n",
    "```js\nconst x = 1;\n```\n\nIt is $5 or $10, and $x^2$.\n\n\\[ \\frac{a}{b} \\]",
  );
  const page = await signedIn(world.user, { permissions: ["clipboard-read", "clipboard-write"] });
  await say(page, "Show all");
  await expect(reply(page).getByRole("cell")).toHaveText(["1", "2"]);
  await expect(reply(page).locator(".katex")).toHaveCount(2);
  await expect(reply(page).locator(".katex-display")).toHaveCount(1);
  await expect(reply(page)).toContainText("It is $5 or $10, and");
  await expect(reply(page)).toContainText("Tokens: 3 in, 4 out");
  const colour = (text: string) =>
    reply(page)
      .locator("code")
      .getByText(text)
      .evaluate((span) => getComputedStyle(span).color);
  await expect.poll(async () => (await colour("const")) === (await colour(";"))).toBe(false);
  await button(page, "Copy").nth(1).click();
  expect((await page.evaluate(() => navigator.clipboard.readText())).trim()).toBe("const x = 1;");
  await expect(reply(page)).not.toContainText("Let me see.");
  await button(page, "Reasoning").click();
  await expect(reply(page)).toContainText("Let me see.");
});

test("edits and other answers can be paged through, in a second tab too", async ({ world, signedIn }) => {
  world.provider.rounds(...["One", "Two", "Three"].map((text) => (call) => call.say(text).end()));
  const page = await signedIn(world.user);
  await say(page, "Question");
  const second = await signedIn(world.user);
  await second.goto(page.url());
  await button(page, "Answer again").click();
  await expect(reply(page)).toContainText("Two2/2");

  await messageBox(page).press("ArrowUp");
  await page.keyboard.type(" two");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("article")).toContainText(["Question two2/2", "Three"]);
  await button(page, "Previous version").click();
  await expect(reply(page)).toContainText("Two2/2");
  await button(reply(page), "Previous version").click();
  await page.reload();
  for (const tab of [page, second])
    await expect(tab.getByRole("article")).toContainText(["Question1/2", "One1/2"]);
});

test("scrolling follows a reply until the user scrolls away, and Escape stops it", async ({
  world,
  signedIn,
}) => {
  const page = await signedIn(world.user);
  const next = world.provider.next();
  await ask(page, "Go on");
  const lines = (last: string) => `${"A line.\n\n".repeat(60)}${last}\n\n`;
  const call = (await next).say(lines("First end"));
  await expect(page.getByText("First end")).toBeInViewport();
  await page.getByText("First end").hover();
  await page.mouse.wheel(0, -600);
  await expect(button(page, "Scroll to the end")).toBeVisible();
  call.say(lines("Second end"));
  await expect(page.getByText("Second end")).toBeAttached();
  await expect(page.getByText("Second end")).not.toBeInViewport();
  await button(page, "Scroll to the end").click();
  call.say(lines("Third end"));
  await expect(page.getByText("Third end")).toBeInViewport();
  await messageBox(page).press("Escape");
  await expect(reply(page)).toContainText("Stopped");
});

test("a long chat opens at its end, and earlier messages come as it is scrolled", async ({
  world,
  signedIn,
}) => {
  const page = await signedIn(world.user);
  await openImported(
    page,
    world.user,
    linearChat(
      "Long",
      Array.from({ length: 100 }, (_, i) => `Number ${i}.`),
    ),
  );
  await expect(page.getByText("Number 99.")).toBeInViewport();
  await expect(page.getByText("Number 0.")).toHaveCount(0);
  await page.getByText("Number 99.").hover();
  await expect(async () => {
    await page.mouse.wheel(0, -5000);
    await expect(page.getByText("Number 0.")).toBeInViewport({ timeout: 300 });
  }).toPass();
  await expect(page.getByRole("article")).toHaveCount(100);
});

test("Enter does not send during composition or on a phone, and a draft is kept", async ({
  world,
  signedIn,
}) => {
  const page = await signedIn(world.user);
  const box = messageBox(page);
  await box.focus();
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Input.imeSetComposition", { text: "nihao", selectionStart: 5, selectionEnd: 5 });
  await devtools.send("Input.dispatchKeyEvent", {
    type: "rawKeyDown",
    key: "Enter",
    windowsVirtualKeyCode: 229,
  });
  await devtools.send("Input.insertText", { text: "你好" });
  await page.getByRole("link", { name: "Knowledge" }).click();
  await page.getByRole("link", { name: "New chat" }).click();
  await expect(box).toHaveValue("你好");

  const phone = await signedIn(world.user, {
    hasTouch: true,
    isMobile: true,
    viewport: { width: 390, height: 800 },
  });
  await messageBox(phone).pressSequentially("a\nb");
  await expect(messageBox(phone)).toHaveValue("a\nb");
  expect(world.provider.calls).toEqual([]);
});

test("hostile text from a model, a filter or an import runs nothing and loads nothing", async ({
  world,
  signedIn,
}) => {
  const remote = `${world.provider.url}/leak`;
  const html = `<img src="${remote}" onerror="window.ran=1"><script>window.ran=1</script><style>@import "${remote}";</style>`;
  const markdown = `${html}\n\n<iframe src="${remote}"></iframe>\n\n[a](javascript:window.ran=1) [b](data:text/html,x) ![c](${remote}) ![d](//${remote.slice(7)}) ![e](/api/v1/auths)\n\n$$\\href{javascript:window.ran=1}{x} \\includegraphics{${remote}}$$`;
  const files = [
    { type: "image", url: remote, name: html },
    { type: "file", url: "javascript:window.ran=1", name: html },
  ];
  const sources = [{ source: { name: html, url: "javascript:window.ran=1" }, document: [html] }];
  const events = [
    ["chat:title", html],
    ["status", { description: html }],
    ["files", { files }],
    ["source", sources[0]],
  ];
  await world.filter(
    "hostile",
    ts(
      `async outlet(_, ctx) { for (const [type, data] of ${JSON.stringify(events)}) await ctx.emit({ type, data }); }`,
    ),
  );
  world.provider.replies(markdown);

  const page = await signedIn(world.user);
  const foreign: string[] = [];
  page.on("request", (request) => request.url().startsWith(world.server.url) || foreign.push(request.url()));
  async function check() {
    await expect(reply(page).locator(".katex")).toHaveCount(1);
    await reply(page).getByRole("list", { name: "Sources" }).getByRole("button").click();
    await expect(page.getByRole("dialog")).toContainText("<script>");
    await expect(
      page.locator("main :is(img, iframe, script, style), [href^=javascript], [href^='data:']"),
    ).toHaveCount(0);
    expect([await page.evaluate(() => window.ran), foreign]).toEqual([undefined, []]);
  }
  await say(page, html);
  await check();
  await openImported(
    page,
    world.user,
    linearChat(html, [
      { content: html, files },
      { content: markdown, files, sources, embeds: [html] },
    ]),
  );
  await check();

  // Even markup that got into the page could not run.
  const blocked = await page.evaluate(() => {
    document.body.insertAdjacentHTML("beforeend", '<img src="data:," onerror="window.ran=1">');
    return new Promise((resolve) =>
      addEventListener("securitypolicyviolation", (event) => resolve(event.violatedDirective)),
    );
  });
  expect(blocked).toBe("script-src-attr");
});
