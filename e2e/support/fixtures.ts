import { type BrowserContextOptions, test as base, expect, type Page } from "@playwright/test";
import type { Client } from "../../tests/support/client";
import { World } from "../../tests/support/world";

export { expect };

export const test = base.extend<
  { world: World; signedIn(as: Client, options?: BrowserContextOptions): Promise<Page> },
  { shared: World }
>({
  shared: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    async ({}, provide) => {
      const world = await new World().start();
      await provide(world);
      await world.stop();
    },
    { scope: "worker", timeout: 120_000 },
  ],

  world: async ({ shared }, provide) => {
    await provide(shared);
    await shared.reset();
  },

  /** Opens the chat in a browser of this account's own. An error in a page fails the test. */
  signedIn: async ({ browser, world }, provide) => {
    const pages: Page[] = [];
    const errors: string[] = [];
    await provide(async ({ token }, options) => {
      const page = await (await browser.newContext({ baseURL: world.server.url, ...options })).newPage();
      pages.push(page.on("pageerror", (error) => errors.push(error.message)));
      await page.context().addCookies([{ name: "token", value: token, url: world.server.url }]);
      await page.goto("/");
      await expect(modelPicker(page)).not.toHaveText(/Choose a model|选择模型/);
      return page;
    });
    for (const page of pages) await page.context().close();
    expect(errors).toEqual([]);
  },
});

export const modelPicker = (page: Page) => page.getByRole("combobox", { name: /^(Model|模型)$/ });
export const button = (page: Pick<Page, "getByRole">, name: string) =>
  page.getByRole("button", { name, exact: true });
export const messageBox = (page: Page) => page.getByLabel(/^(Message|消息)$/);
export const reply = (page: Page) => page.getByRole("article").last();

export async function pickModel(page: Page, name: string) {
  await modelPicker(page).click();
  await page.getByRole("option", { name }).click();
}

/** Sends a message, and waits until its reply has begun. */
export async function ask(page: Page, text: string) {
  const before = await page.getByRole("article").count();
  await messageBox(page).fill(text);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("article")).toHaveCount(before + 2);
}

/** Sends a message, and waits until its reply has ended. */
export async function say(page: Page, text: string) {
  await ask(page, text);
  await expect(reply(page)).toHaveAttribute("aria-busy", "false");
}

export async function paste(page: Page, source: string) {
  await page.getByRole("textbox", { name: "Source code" }).click();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.insertText(source);
}

export async function fromAccountMenu(page: Page, account: string, item: string) {
  await page.getByRole("button", { name: account }).click();
  await page.getByRole("menuitem", { name: item }).click();
}

/** Imports a chat as the account's latest, and opens it. */
export async function openImported(page: Page, client: Client, chat: object) {
  await client.call("/api/v1/chats/import", { ...chat, updated_at: Date.now() });
  await page.goto(`/c/${(await client.call("/api/v1/chats"))[0].id}`);
}

/** A file as a drop or a paste carries it. */
export function transferOf(page: Page, name: string, content: string | Uint8Array) {
  return page.evaluateHandle(
    ({ name, bytes }) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(bytes)], name));
      return transfer;
    },
    { name, bytes: [...Buffer.from(content)] },
  );
}

export async function drop(page: Page, name: string, text: string) {
  await page.dispatchEvent("main", "drop", { dataTransfer: await transferOf(page, name, text) });
}
