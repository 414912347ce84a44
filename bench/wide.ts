// Times single turns of many shapes, through the API and through the chat page's routes, and the admin
// pages. See docs/performance.md. The argument selects cases, as a regular expression.
import { randomBytes } from "node:crypto";
import { withBrowser } from "./browser";
import { CHAINS } from "./chains";
import { percentile, timesOf } from "./measure";
import { addFunction } from "./servers";
import { type Setup, withSluice } from "./sluice";
import { words } from "./text";

interface Case {
  filters?: number;
  /** In bytes, as are the next two. */
  history?: number;
  image?: number;
  file?: number;
  chunks?: number;
  rounds?: number;
}

const MB = 1_000_000;
const CASES: Record<string, Case> = {
  "1 filter": { filters: 1 },
  "5 filters": {},
  "20 filters": { filters: 20 },
  "100 kB of history": { history: MB / 10 },
  "1 MB of history": { history: MB },
  "A 1 MB image": { image: MB },
  "A 10 MB image": { image: 10 * MB },
  "10,000 chunks": { chunks: 10_000 },
  "100,000 chunks": { chunks: 100_000 },
  "1 tool round": { rounds: 1 },
  "10 tool rounds": { rounds: 10 },
  "Retrieval from 100 kB": { file: MB / 10 },
  "Retrieval from 1 MB": { file: MB },
};
/** The standard chain, but with an inlet that can take a message with an image. */
const FILTERS = CHAINS.TypeScript.with(
  1,
  String.raw`import { mapText } from "sluice";
export default { inlet(body) { mapText(body.messages.at(-1), (text) => text.replace(/\S+@\S+/g, "[address]")); } };`,
);
const TOOLKIT = `export default { type: "tool", tools: { look: { description: "Looks.", execute: () => ({ at: Math.random() }) } } };`;

const chosen = new RegExp(process.argv[2] ?? "");
const textOf = (bytes: number): string => words(bytes / 4).slice(0, bytes);

/** The median of as many runs as fit into three seconds, and at least five, after some to warm up. */
async function median(work: () => Promise<unknown>): Promise<string> {
  const [, , once = 0] = await timesOf(work, 3);
  const ms = percentile(await timesOf(work, Math.min(200, Math.max(5, 3000 / once))), 50);
  return ms.toFixed(ms < 20 ? 1 : 0);
}

async function upload({ post }: Setup, name: string, bytes: Buffer): Promise<string> {
  const form = new FormData();
  form.append("file", new Blob([new Uint8Array(bytes)]), name);
  return (await post<{ id: string }>("/api/v1/files?process_in_background=false", form)).id;
}

/** Reads a stream until its end has one of the two signs, and throws on that of a failure. */
async function readUntil({ body }: Response, done: string, failed: string): Promise<void> {
  let tail = "";
  for await (const piece of body ?? []) {
    tail = (tail + Buffer.from(piece.subarray(-2000)).toString("latin1")).slice(-2000);
    if (tail.includes(failed)) break;
    if (tail.includes(done)) return;
  }
  throw new Error(`A turn failed: ${tail}`);
}

async function timeTurns(setup: Setup, name: string, given: Case): Promise<void> {
  const { filters = 5, history = 1000, image, file, chunks = 100, rounds } = given;
  const { post, get, send } = setup;
  const filterIds = Array.from({ length: filters }, (_, i) => `f${i}`);
  const params = { max_tokens: chunks, rounds };
  await post("/api/v1/models/model/update", { id: "bench", name: "Bench", meta: { filterIds }, params });

  const earlier = Array.from({ length: Math.max(2, history / 1000) }, (_, i) => ({
    role: i % 2 ? "assistant" : "user",
    content: textOf(Math.min(1000, history / 2)),
  }));
  const text = words(12);
  const picture = image && Buffer.concat([Buffer.from("\x89PNG", "latin1"), randomBytes(image)]);
  const document = file ? [await upload(setup, "a.txt", Buffer.from(textOf(file)))] : [];
  const common = { model: "bench", tool_ids: rounds ? ["look"] : [] };

  const url = picture && `data:image/png;base64,${picture.toString("base64")}`;
  const content = url
    ? [
        { type: "text", text },
        { type: "image_url", image_url: { url } },
      ]
    : text;
  const body = JSON.stringify({
    ...common,
    stream: true,
    messages: [...earlier, { role: "user", content }],
    files: document.map((id) => ({ type: "file", id })),
  });
  const api = await median(async () =>
    readUntil(await send("/api/chat/completions", body), "[DONE]", '"error"'),
  );

  // Each run is in a chat of its own, so that the runs before it add nothing to what is read.
  const attachments = picture ? [await upload(setup, "a.png", picture)] : document;
  const times: number[] = [];
  for (const began = performance.now(); times.length < 7 || performance.now() - began < 3000; ) {
    // Dated ahead, so that it is the first in the list.
    await post("/api/v1/chats/import", {
      updated_at: Date.now() + 3_600_000,
      title: name,
      models: ["bench"],
      messages: earlier,
    });
    const [{ id }] = await (await get("/api/v1/chats")).json();
    const events = await get(`/api/v1/chats/${id}/events`);
    const reader = events.body?.getReader();
    for (let end = ""; !end.endsWith("\n\n"); )
      end = Buffer.from((await reader?.read())?.value ?? "").toString();
    reader?.releaseLock();
    const turn = (): Promise<unknown> =>
      Promise.all([
        post("/api/v1/chats/send", { ...common, chat_id: id, content: text, attachments }),
        readUntil(events, '"state":"done","held"', '"state":"failed"'),
      ]);
    times.push(...(await timesOf(turn, 1)));
  }
  const chat = percentile(times, 50);
  console.log(`| ${name} | ${api} | ${chat.toFixed(chat < 20 ? 1 : 0)} |`);
}

async function timeAdminPages(setup: Setup): Promise<void> {
  const { post, get } = setup;
  console.log(
    "\n| | Functions page, ms | Models page | Model editor | `/api/models` |\n| --- | --- | --- | --- | --- |",
  );
  let made = 20;
  for (const count of [50, 500]) {
    for (; made < count; made += 2)
      await Promise.all(
        [made, made + 1].map((i) => addFunction(setup, `f${i}`, FILTERS[i % 5] ?? "", ["toggle"])),
      );
    const models = Array.from({ length: count }, (_, i) => ({
      id: `m${i}`,
      name: `Model ${i}`,
      base_model_id: "bench",
      meta: { description: words(12), filterIds: ["f0", "f1"] },
    }));
    await post("/api/v1/models/sync", { models });
    await withBrowser(setup, async (context) => {
      const page = await context.newPage();
      const open = (path: string, text: string): Promise<string> =>
        median(async () => {
          await page.goto(`/admin/${path}`, { waitUntil: "commit" });
          await page.waitForFunction(
            (wanted) => document.querySelector("main")?.textContent.includes(wanted),
            text,
          );
        });
      const times = [
        await open("functions", "f1"),
        await open("models", "Model 1"),
        await open("models/edit?id=m1", "f1"),
        await median(async () => (await get("/api/models")).arrayBuffer()),
      ];
      console.log(`| ${count} functions and ${count} models | ${times.join(" | ")} |`);
    });
  }
}

await withSluice(async (setup) => {
  for (let i = 0; i < 20; i++) await addFunction(setup, `f${i}`, FILTERS[i % 5] ?? "", ["toggle"]);
  await setup.post("/api/v1/tools/create", { id: "look", name: "Look", content: TOOLKIT });
  console.log("| | API, ms | Chat, ms |\n| --- | --- | --- |");
  for (const [name, given] of Object.entries(CASES))
    if (chosen.test(name)) await timeTurns(setup, name, given);
  if (chosen.test("admin")) await timeAdminPages(setup);
});
