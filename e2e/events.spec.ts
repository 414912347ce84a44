import { ts } from "../tests/support/world";
import { ask, button, expect, messageBox, reply, say, test } from "./support/fixtures";
import { emits, LASTING_EVENTS, onInlet } from "./support/samples";

test("what events add to a message is there live and after a reload", async ({ world, signedIn }) => {
  await world.filter("f", onInlet(LASTING_EVENTS));
  const page = await signedIn(world.user);
  await say(page, "How much leave do I have?");
  for (const reload of [false, true]) {
    if (reload) await page.reload();
    await expect(page.getByRole("link", { name: "Leave policy" })).toBeVisible();
    await expect(page.getByText("people", { exact: true })).toBeVisible();
    await expect(page.getByRole("img", { name: "Chart" })).toBeVisible();
    await expect(page.getByRole("img", { name: "Favourite" })).toBeVisible();
    await expect(page.getByRole("link", { name: "notes.txt" })).toBeVisible();
    await expect(page.frameLocator("article iframe").locator("p")).toHaveText(/^Origin: .*null$/);
    await button(page, "Found two passages").click();
    await expect(page.getByRole("list", { name: "Earlier steps" })).toHaveText("Searching the handbook");
    await button(page, "Sum").click();
    await expect(reply(page)).toContainText("1 + 1two");
    await expect(page.getByRole("list", { name: "Sources" }).getByRole("button")).toHaveText([
      "1Handbook",
      "2Policy",
    ]);
    await page.getByRole("button", { name: "Handbook" }).click();
    await expect(page.getByRole("dialog")).toContainText("Leave is <b>25</b> days.");
    await page.keyboard.press("Escape");
  }
  await button(page, "How do I ask?").click();
  await expect.poll(() => world.provider.last.messages.at(-1).content).toBe("How do I ask?");
});

test("a status animates until it is done, hidden, or the turn ends", async ({ world, signedIn }) => {
  const status = `const text = event.choices[0]?.delta.content; if (text) await ctx.emit({ type: "status", data: JSON.parse(text) });`;
  await world.filter("f", ts(`async stream(event, ctx) { ${status} return textEvent("."); }`));
  const page = await signedIn(world.user);
  const next = world.provider.next();
  await ask(page, "Hi");
  const call = await next;
  const line = reply(page).getByRole("status");

  call.say(JSON.stringify({ description: "Working" }));
  await expect(line.locator(".shimmer")).toHaveText("Working");
  call.say(JSON.stringify({ description: "Worked", done: true }));
  await expect(line).toHaveText("Worked");
  await expect(line.locator(".shimmer")).toHaveCount(0);
  call.say(JSON.stringify({ description: "Secret step", hidden: true }));
  await expect(line).toHaveCount(0);
  call.say(JSON.stringify({ description: "Never done" }));
  await expect(line.locator(".shimmer")).toHaveText("Never done");
  call.end();
  await expect(line.locator(".shimmer")).toHaveCount(0);
  await button(page, "Never done").click();
  await expect(page.getByRole("list", { name: "Earlier steps" }).getByRole("listitem")).toHaveText([
    "Working",
    "Worked",
  ]);
});

test("questions return their answers, also after a reload", async ({ world, signedIn }) => {
  await world.filter(
    "f",
    onInlet(`body.answers = [
      await ctx.ask({ type: "confirmation", data: { title: "Go on?", message: "It costs <i>money</i>." } }),
      await ctx.ask({ type: "input", data: { title: "Your code", type: "password", value: "12" } }),
      await ctx.ask({ type: "confirmation", data: { title: "Sure?" } }),
      await ctx.ask({ type: "execute", data: { code: "return [origin, await Promise.resolve(6 * 7)]" } }),
      await ctx.ask({ type: "execute", data: { code: "return parent.document.title" } }),
    ];`),
  );
  const page = await signedIn(world.user);
  await messageBox(page).fill("Hi");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog", { name: "Go on?" })).toContainText("It costs <i>money</i>.");
  // Whoever is typing must not answer it by accident.
  await page.keyboard.type("and more ");
  await page.reload();
  await button(page, "Confirm").click();
  await expect(page.getByLabel("Answer")).toHaveAttribute("type", "password");
  await expect(page.getByLabel("Answer")).toHaveValue("12");
  await page.getByLabel("Answer").fill("1234");
  await page.keyboard.press("Enter");
  await button(page.getByRole("dialog", { name: "Sure?" }), "Cancel").click();
  await expect(reply(page)).toContainText("Hello there");
  expect(world.provider.last.answers).toEqual([
    true,
    "1234",
    false,
    ["null", 42],
    { error: expect.stringContaining("cross-origin") },
  ]);
});

test("a notification shows on a new chat, and events after the turn still arrive", async ({
  world,
  signedIn,
}) => {
  const late = emits(
    ["status", { description: "Remembered", done: true }],
    ["message", { content: " Later." }],
    ["notification", { type: "success", content: "All stored" }],
  );
  const wait = `fetch("${world.provider.url}/chat/completions", { method: "POST", body: '{"messages":[]}' })`;
  const inlet = emits(["notification", { type: "warning", content: "Mind the gap" }]);
  await world.filter(
    "f",
    ts(`async inlet(body, ctx) { ${inlet} }, outlet(body, ctx) { ${wait}.then(async () => { ${late} }); }`),
  );
  const background = new Promise((resolve) => {
    world.provider.script = (call) => (call.body.model ? call.say("Now.").end() : resolve(call));
  });
  const page = await signedIn(world.user);
  await say(page, "Hi");
  await expect(page.getByText("Mind the gap")).toBeVisible();
  (await background).end();
  await expect(page.getByText("All stored")).toBeVisible();
  await page.reload();
  await expect(reply(page)).toContainText("RememberedNow. Later.");
});

test("a reply shows that it is waited for once its status is hidden", async ({ world, signedIn }) => {
  await world.filter(
    "f",
    onInlet(emits(["status", { description: "Working" }], ["status", { hidden: true }])),
  );
  const page = await signedIn(world.user);
  const next = world.provider.next();
  await ask(page, "Hi");
  const call = await next;
  await page.reload();
  await expect(reply(page).getByRole("status", { name: "Waiting for the reply" })).toBeVisible();
  call.say("Done").end();
});
