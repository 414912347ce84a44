import { linearChat } from "../tests/support/chats";
import { ts } from "../tests/support/world";
import { ask, button, expect, messageBox, openImported, reply, say, test } from "./support/fixtures";

test("a reply streams, goes on after a reload, stops, and is kept", async ({ world, signedIn }) => {
  const page = await signedIn(world.user);
  const next = world.provider.next();
  await ask(page, "Count for me");
  const call = (await next).say("# Numbers\n\none ");
  await expect(reply(page).getByRole("heading", { name: "Numbers" })).toBeVisible();
  await page.reload();
  await expect(reply(page)).toContainText("one");
  call.say("two");
  await expect(reply(page).getByRole("paragraph")).toHaveText("one two");
  await button(page, "Stop").click();
  await call.closed;
  await expect(reply(page)).toContainText("Stopped");

  await page.getByRole("link", { name: "New chat" }).click();
  await expect(page.getByRole("article")).toHaveCount(0);
  await page.getByRole("link", { name: "Count for me" }).click();
  await expect(reply(page).getByRole("paragraph")).toHaveText("one two");

  await button(page, "More for Count for me").click();
  await page.getByRole("menuitem", { name: "Delete" }).click();
  await button(page, "Delete").click();
  await expect(page.getByRole("link", { name: "Count for me" })).toHaveCount(0);
  await expect(page).toHaveURL("/");
});

test("a refusal is shown in place with the filter's name, also after a reload", async ({
  world,
  signedIn,
}) => {
  await world.filter("guard", ts(`inlet() { throw new Error("Not <b>today</b>."); }`), { name: "Guard" });
  const page = await signedIn(world.user);
  await say(page, "Please");
  await page.reload();
  await expect(page.getByRole("article").first()).toHaveText("Please");
  await expect(reply(page).getByRole("alert")).toContainText("Refused by GuardNot <b>today</b>.");

  await world.reset();
  await button(page, "Retry").click();
  await expect(reply(page)).toContainText("Hello there");
  await expect(page.getByRole("article")).toHaveCount(2);
});

test("a model's HTML stays text, and its images wait for a click", async ({ world, signedIn }) => {
  const image = `${world.provider.url}/picture.png`;
  world.provider.replies(
    `<img src="${image}" onerror="alert(1)">\n\n![a picture](${image})\n\n[link](javascript:alert(1))`,
  );
  const page = await signedIn(world.user);
  const requested: string[] = [];
  page.on("request", (request) => request.url() === image && requested.push(image));
  await say(page, "Show me");
  const load = page.getByRole("button", { name: "Load image from 127.0.0.1" });
  await expect(load).toBeVisible();
  await expect(reply(page)).toContainText("<img src=");
  await expect(reply(page).locator("img, [href^=javascript]")).toHaveCount(0);
  expect(requested).toEqual([]);
  await load.click();
  await expect.poll(() => requested).toEqual([image]);
});

test("a message that cannot be sent stays in the box", async ({ world, signedIn }) => {
  const page = await signedIn(world.user);
  await page.context().setOffline(true);
  await messageBox(page).fill("Do not lose this");
  await page.keyboard.press("Enter");
  await expect(page.getByText("Sluice could not be reached.")).toBeVisible();
  await expect(messageBox(page)).toHaveValue("Do not lose this");
});

test("what is typed while a new chat gets its address stays in the box", async ({ world, signedIn }) => {
  const page = await signedIn(world.user);
  await page.route("**/chats/send", async (route) => {
    await page.keyboard.type("and also");
    await route.continue();
  });
  await say(page, "First");
  await page.keyboard.type(" this");
  await expect(messageBox(page)).toHaveValue("and also this");
});

test("Enter before the models have come sends the message once they have", async ({ world, signedIn }) => {
  const page = await signedIn(world.user);
  await page.clock.install();
  const held = new Promise((resolve) => page.route("**/api/models", resolve, { times: 1 }));
  await page.reload();
  const route = await held;
  await page.clock.pauseAt(Date.now() + 60_000);
  await messageBox(page).fill("Early");
  await page.keyboard.press("Enter");
  await route.continue();
  await expect.poll(() => world.provider.last?.messages).toEqual([{ role: "user", content: "Early" }]);
});

test("Enter in a chat without a model does not send another chat's draft", async ({ world, signedIn }) => {
  const page = await signedIn(world.user);
  await messageBox(page).fill("Half a thought");
  await openImported(page, world.user, linearChat("Orphan", ["q", { content: "a", model: "gone" }]));
  await expect(page.getByText("This chat’s model is not available.")).toBeVisible();
  await messageBox(page).fill("Anyone?");
  await page.keyboard.press("Enter");
  await page.getByRole("link", { name: "New chat" }).click();
  await expect(page.getByRole("heading", { name: "alpha" })).toBeVisible();
  await messageBox(page).press("End");
  await page.keyboard.type(", and the rest");
  await expect(messageBox(page)).toHaveValue("Half a thought, and the rest");
  expect(world.provider.calls).toEqual([]);
});

test("a message that fails after its chat was left goes back to that chat's box alone", async ({
  world,
  signedIn,
}) => {
  const page = await signedIn(world.user);
  const box = messageBox(page);
  await box.fill("For a new chat");
  await openImported(page, world.user, linearChat("Left", ["q", "a"]));
  await expect(page.getByRole("article")).toHaveCount(2);
  const held = new Promise((resolve) => page.route("**/chats/send", resolve));
  await box.fill("For this chat");
  await page.keyboard.press("Enter");
  await page.getByRole("link", { name: "New chat" }).click();
  await expect(box).toHaveValue("For a new chat");
  await (await held).abort();
  await expect(page.getByText("Sluice could not be reached.")).toBeVisible();
  await page.goBack();
  await expect(box).toHaveValue("For this chat");
});
