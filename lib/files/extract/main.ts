// The process that reads one file. It sends rows in batches, and waits for "more" after each.
import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { messageOf } from "../../core/errors";
import { chunkNumber, PostingList } from "../../retrieval/postings";
import { termsIn } from "../../retrieval/terms";
import { pagesOf } from "./pages";
import { split } from "./split";

export interface Job {
  key: number;
  name: string;
  bytes: Uint8Array;
}

export type Extracted =
  | { type: "chunks" | "postings"; rows: string }
  | { type: "done"; totals: { textLength: number; chunkCount: number; termCount: number } }
  | { type: "failed"; reason: string };

/** Small enough that other queries get their turn between batches. */
const BATCH_ROWS = { chunks: 100, postings: 1000 };

const send = (message: Extracted): void => void process.send?.(message);

async function sendRows(type: "chunks" | "postings", rows: object[]): Promise<void> {
  for (let at = 0; at < rows.length; at += BATCH_ROWS[type]) {
    send({ type, rows: JSON.stringify(rows.slice(at, at + BATCH_ROWS[type])) });
    await once(process, "message");
  }
}

async function run({ key, name, bytes }: Job): Promise<void> {
  const chunks = (await pagesOf(name, Buffer.from(bytes))).flatMap(({ page, text }) =>
    split(text).map((piece) => ({ page, text: piece })),
  );
  const lists = new Map<string, PostingList>();
  const totals = { textLength: 0, chunkCount: chunks.length, termCount: 0 };
  for (const [place, { text }] of chunks.entries()) {
    const terms = termsIn(text);
    const counts = new Map<string, number>();
    for (const term of terms) counts.set(term, (counts.get(term) ?? 0) + 1);
    for (const [term, count] of counts) {
      const list = lists.get(term) ?? new PostingList();
      lists.set(term, list);
      list.add(place, count, terms.length);
    }
    totals.textLength += text.length;
    totals.termCount += terms.length;
  }
  await sendRows(
    "chunks",
    chunks.map((chunk, place) => ({ id: chunkNumber(key, place), ...chunk })),
  );
  await sendRows(
    "postings",
    [...lists].map(([term, list]) => ({ term, entries: list.encode(key).toString("base64") })),
  );
  send({ type: "done", totals });
}

new Worker(new URL("./guard.js", import.meta.url), {
  workerData: { megabytes: Number(process.argv[2]), server: process.ppid },
});
const [job] = await once(process, "message");
await run(job).catch((error) => send({ type: "failed", reason: messageOf(error) }));
