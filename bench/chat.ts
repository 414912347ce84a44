// Measures the chat page in Chromium, on the embedded database or on the empty one that BENCH_DATABASE_URL names.
import { gzipSync } from "node:zlib";
import type { BrowserContext, Page } from "@playwright/test";
import { withBrowser } from "./browser";
import { percentile, timesOf } from "./measure";
import { type Setup, withSluice } from "./sluice";
import { section, words } from "./text";

interface Fiber {
  child: Fiber | null;
  sibling: Fiber | null;
  alternate: Fiber | null;
  flags: number;
  memoizedProps: { message?: { state?: string } } | null;
}

declare global {
  var seen: { longest: number; redrawn: number; commits: number };
}

/** In the page: notes the longest task, and counts finished replies that React renders again. */
function watch(): void {
  globalThis.seen = { longest: 0, redrawn: 0, commits: 0 };
  new PerformanceObserver((list) => {
    for (const { duration } of list.getEntries()) seen.longest = Math.max(seen.longest, duration);
  }).observe({ type: "longtask" });
  function visit(first: Fiber | null): void {
    for (let fiber = first; fiber; fiber = fiber.sibling) {
      const performedWork = fiber.flags & 1;
      const finished = fiber.alternate?.memoizedProps?.message?.state === "done";
      if (performedWork && finished) seen.redrawn++;
      if (fiber.child !== fiber.alternate?.child) visit(fiber.child);
    }
  }
  const onCommitFiberRoot = (_: unknown, { current }: { current: Fiber }): void => {
    seen.commits++;
    visit(current);
  };
  Object.assign(globalThis, {
    __REACT_DEVTOOLS_GLOBAL_HOOK__: { supportsFiber: true, inject: () => 1, onCommitFiberRoot },
  });
}

function chatOf(title: string, texts: string[]): object {
  return {
    title,
    models: ["bench"],
    messages: texts.map((content, i) => ({ role: i % 2 ? "assistant" : "user", content })),
  };
}

async function timed(work: () => Promise<unknown>, runs: number): Promise<string> {
  const times = await timesOf(work, runs);
  return `${percentile(times, 50).toFixed(0)} ms (slowest ${Math.max(...times).toFixed(0)})`;
}

async function firstLoad(page: Page): Promise<string> {
  const sizes: Promise<number>[] = [];
  page.on("response", (response) => {
    if (response.request().resourceType() === "script")
      sizes.push(response.body().then((body) => gzipSync(body).length));
  });
  // What Next prefetches for other pages, once this one is up, is left out.
  await page.route(/_rsc=/, (route) => route.abort());
  await page.goto("/", { waitUntil: "networkidle" });
  return `${((await Promise.all(sizes)).reduce((a, b) => a + b) / 1000).toFixed(0)} kB`;
}

/** The bytes that a follower of the chat is sent for a reply of this many chunks. */
async function bytesFor({ post, get }: Setup, chunks: number): Promise<number> {
  const { chat_id } = await post<{ chat_id: string }>("/api/v1/chats/send", {
    model: "bench",
    content: `markdown ${chunks}`,
  });
  let text = "";
  for await (const piece of (await get(`/api/v1/chats/${chat_id}/events`)).body ?? []) {
    text += Buffer.from(piece);
    if (text.slice(-500).includes('"state":"done"')) break;
  }
  return Buffer.byteLength(text);
}

async function longChat({ post, get }: Setup, browser: BrowserContext): Promise<void> {
  const texts = Array.from({ length: 1000 }, (_, i) => (i % 2 ? section(i) + section(i + 1) : words(30)));
  await post("/api/v1/chats/import", chatOf("Long", texts.with(-1, `${texts.at(-1)}The end.`)));
  const [{ id }] = await (await get("/api/v1/chats")).json();
  const page = await browser.newPage();
  await page.addInitScript(watch);
  const open = async (): Promise<void> => {
    await page.goto(`/c/${id}`, { waitUntil: "commit" });
    await page.waitForFunction(
      () => [...document.querySelectorAll("article:last-child p")].at(-1)?.textContent === "The end.",
    );
  };
  console.log(`A chat of 1,000 messages opens in ${await timed(open, 7)}.`);

  if (process.argv[2] === "open") return;
  await page.waitForTimeout(3000);
  await page.getByLabel("Message").fill("markdown 20000");
  await page.keyboard.press("Enter");
  await page.waitForSelector("article[aria-busy=true] h2");
  await page.evaluate(() => Object.assign(seen, { longest: 0, redrawn: 0, commits: 0 }));
  await page.waitForFunction(() => !document.querySelector("article[aria-busy=true]"), null, {
    timeout: 0,
    polling: 500,
  });
  await page.waitForTimeout(1000);
  const { longest, redrawn, commits } = await page.evaluate(() => seen);
  console.log(
    `In it, a reply of 20,000 chunks at 200 a second makes ${commits} updates. The longest task takes ${longest ? longest.toFixed(0) : "under 50"} ms, and ${redrawn} finished replies are rendered again.`,
  );
}

async function manyChats({ post, get }: Setup): Promise<void> {
  const chat = (): object =>
    chatOf(words(4), [words(30), `everywhere ${words(150)}`, words(20), `${words(150)} 今天天气很好`]);
  const began = performance.now();
  for (let count = 0; count < 10_000; count += 200)
    await post("/api/v1/chats/import", Array.from({ length: 200 }, chat));
  console.log(
    `10,000 chats are imported in ${((performance.now() - began) / 1000).toFixed(0)} s. With them:`,
  );
  const search = (text: string): string => `/search?${new URLSearchParams({ text })}`;
  const paths = {
    "the sidebar's first page": () => "",
    "its last page": () => "?page=167",
    "a search for two words": () => search(words(2)),
    "one for a word in every chat": () => search("everywhere"),
    "one for a Chinese phrase in every chat": () => search("天气很好"),
    "one for a word's start": () => search(words(1).slice(0, 3)),
    "one that finds nothing": () => search("nowhere"),
  };
  for (const [name, path] of Object.entries(paths))
    console.log(
      `- ${name} takes ${await timed(async () => (await get(`/api/v1/chats${path()}`)).json(), 21)}`,
    );
}

await withSluice(async (setup) => {
  const only = process.argv[2];
  if (only !== "search") {
    await withBrowser(setup, async (context) => {
      console.log(`The chat page first loads ${await firstLoad(await context.newPage())} of gzipped script.`);
      await longChat(setup, context);
    });
    const [short, long] = await Promise.all([bytesFor(setup, 300), bytesFor(setup, 3000)]);
    console.log(`A reply of 3,000 chunks sends ${(long / short).toFixed(1)} times the bytes of one of 300.`);
  }
  if (only !== "page") await manyChats(setup);
});
