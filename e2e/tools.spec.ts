import { MCP_KEY, startMcpServer } from "../tests/support/mcp-server";
import { pyTools } from "../tests/support/world";
import { ask, button, expect, paste, reply, say, test } from "./support/fixtures";

test("an admin attaches the sample toolkit, and a user asks about an order", async ({ world, signedIn }) => {
  const admin = await signedIn(world.admin);
  await admin.goto("/admin/tools");
  await button(admin, "Gallery").click();
  await button(admin, "Install Orders (sample data)").click();
  await expect(button(admin, "Installed")).toBeVisible();
  await admin.keyboard.press("Escape");
  await expect(admin.getByRole("switch", { name: "Orders (sample data)" })).toBeChecked();
  await admin.goto("/admin/models/edit?id=alpha");
  await admin.getByRole("checkbox", { name: "Orders (sample data)" }).check();
  await button(admin, "Save").click();
  await expect(admin).toHaveURL("/admin/models");

  world.provider.rounds(
    (call) => call.say("What is your order's id?").end(),
    (call) => call.say("Let me look.").calls(["get_delivery_date", { order_id: "order_12345" }]),
    (call) => call.say(`It arrives on ${JSON.parse(call.body.messages.at(-1).content).delivery_date}.`).end(),
  );
  const page = await signedIn(world.user);
  await say(page, "When will my order arrive?");
  await say(page, "It is order_12345");
  await page.reload();
  await expect(reply(page)).toContainText(
    /Let me look\.get_delivery_dateDone · \d+ m?sIt arrives on \d{4}-\d\d-\d\d\./,
  );
  await page.getByRole("button", { name: "get_delivery_date" }).click();
  await expect(page.getByRole("region", { name: "Call of get_delivery_date" })).toContainText(
    /Arguments.*"order_id": "order_12345".*Result.*sample data/s,
  );

  await button(page, "Integrations").click();
  await page.getByRole("switch", { name: "Orders (sample data)" }).click();
  await page.keyboard.press("Escape");
  await say(page, "Thanks");
  expect(world.provider.last.tools).toBeUndefined();
});

test("a call waits for approval across a reload, and a tool's page shows in a frame", async ({
  world,
  signedIn,
}) => {
  const page = await signedIn(world.admin);
  await page.goto("/admin/tools/create");
  await page.getByLabel("Name").fill("Cards");
  await paste(
    page,
    `from fastapi.responses import HTMLResponse\n${pyTools(`def card(self, text: str): return HTMLResponse(f"<h1>{text}</h1>")`)}`,
  );
  await page.getByRole("checkbox", { name: "Every tool" }).check();
  await button(page, "Save").click();
  await page.getByRole("link", { name: "Try it in a chat" }).click({ timeout: 60_000 });
  await button(page, "Integrations").click();
  await page.getByRole("switch", { name: "Cards" }).click();
  await page.keyboard.press("Escape");

  world.provider.rounds((call) => call.calls(["card", { text: "First" }], ["card", { text: "Second" }]));
  await ask(page, "Make two");
  await expect(button(page, "Allow")).toHaveCount(2);
  await page.reload();
  const cards = page.getByRole("region", { name: "Call of card" });
  await button(cards.filter({ hasText: "First" }), "Deny").click();
  await button(cards.filter({ hasText: "Second" }), "Allow").click();
  await expect(cards).toHaveText([/Denied/, /Done/]);
  await expect(page.frameLocator("article iframe").getByRole("heading")).toHaveText("Second");
  await expect(reply(page)).toContainText("Hello there");
  expect(world.provider.results[0]).toContain("denied");
});

test("an admin adds and tests an MCP server", async ({ world, signedIn }) => {
  const mcp = await startMcpServer();
  const page = await signedIn(world.admin);
  await page.goto("/admin/tools");
  await button(page, "Add server").click();
  await page.getByLabel("Name").fill("Maths");
  await page.getByLabel("URL").fill(mcp.url);
  await page.getByLabel("API key").fill(MCP_KEY);
  await page.getByLabel("Who may use it").selectOption("all");
  await button(page, "Test").click();
  await expect(page.getByText("It works, and offers 3 tools.")).toBeVisible();
  await page.getByRole("checkbox", { name: "maths_fail" }).check();
  await button(page, "Save").click();
  await expect(page.getByRole("switch", { name: "Maths" })).toBeChecked();

  world.provider.rounds((call) => call.calls(["maths_add", { a: 2, b: 3 }], ["maths_fail", {}]));
  await world.user.complete({ tool_ids: ["server:mcp:maths"] });
  expect(world.provider.results).toEqual(["5", expect.stringContaining("approval")]);
  mcp.stop();
});
