import { type BrowserContext, chromium } from "@playwright/test";
import { findChromium } from "../e2e/support/chromium";
import type { Setup } from "./sluice";

/** Runs `work` in Chromium, signed in as the admin. */
export async function withBrowser(
  { sluice, token }: Setup,
  work: (context: BrowserContext) => Promise<void>,
): Promise<void> {
  const browser = await chromium.launch({ executablePath: findChromium() });
  try {
    const context = await browser.newContext({ baseURL: sluice.url, viewport: { width: 1440, height: 900 } });
    await context.addCookies([{ name: "token", value: token, url: sluice.url }]);
    await work(context);
  } finally {
    await browser.close();
  }
}
