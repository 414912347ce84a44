// Measures indexing and search, on the embedded database or on the empty one that BENCH_DATABASE_URL names.
// The argument is the largest number of chunks.
import { PDFDocument } from "pdf-lib";
import { percentile, timesOf } from "./measure";
import { type Setup, withSluice } from "./sluice";
import { words } from "./text";

const CHUNKS_PER_FILE = 250;

async function upload({ post }: Setup, name: string, content: string | Uint8Array): Promise<string> {
  const form = new FormData();
  form.append("file", new Blob([content as BlobPart]), name);
  const { id, data } = await post<{ id: string; data: { error?: string } }>(
    "/api/v1/files?process_in_background=false",
    form,
  );
  if (data.error) throw new Error(data.error);
  return id;
}

/** Runs `work` beside a stream of 50 chunks a second, and gives its seconds and the stream's longest pause in ms. */
async function besideStream({ sluice, token }: Setup, work: () => Promise<unknown>): Promise<string> {
  const body = JSON.stringify({
    model: "bench",
    stream: true,
    max_tokens: 1e6,
    seed: 20,
    messages: [{ role: "user", content: "Hi" }],
  });
  const response = await fetch(`${sluice.url}/v1/chat/completions`, {
    method: "POST",
    body,
    headers: { authorization: `Bearer ${token}` },
  });
  const began = performance.now();
  let [last, longest, done] = [began, 0, false];
  const working = work().finally(() => {
    done = true;
  });
  for await (const _ of response.body ?? []) {
    longest = Math.max(longest, performance.now() - last);
    last = performance.now();
    if (done) break;
  }
  await working;
  return `${((last - began) / 1000).toFixed(1)} s; the longest gap in a stream meanwhile was ${longest.toFixed(0)} ms`;
}

await withSluice(async (setup) => {
  const { post } = setup;
  const pdf = await PDFDocument.create();
  for (let page = 0; page < 300; page++)
    pdf.addPage().drawText(words(550), { x: 30, y: 800, size: 9, lineHeight: 11, maxWidth: 530 });
  const bytes = await pdf.save();
  await upload(setup, "warm.txt", words(10));
  console.log(
    `A PDF of 300 pages is indexed in ${await besideStream(setup, () => upload(setup, "long.pdf", bytes))}.`,
  );

  const { id } = await post<{ id: string }>("/api/v1/knowledge/create", { name: "Bench" });
  const addFile = async (): Promise<unknown> => {
    const text = Array.from({ length: CHUNKS_PER_FILE }, () => words(190).slice(0, 990)).join("\n\n");
    return post(`/api/v1/knowledge/${id}/file/add`, { file_id: await upload(setup, "part.txt", text) });
  };
  let chunks = 0;
  for (let size = 10_000; size <= Number(process.argv[2] ?? 100_000); size *= 10) {
    for (; chunks < size; chunks += 2 * CHUNKS_PER_FILE) await Promise.all([addFile(), addFile()]);
    let times: number[] = [];
    async function ask(): Promise<void> {
      const found = await post<{ ids: string[][] }>("/api/v1/retrieval/query/doc", {
        collection_name: id,
        query: words(6),
        k: 5,
      });
      if (found.ids[0]?.length !== 5) throw new Error("A query found too little.");
    }
    const stream = await besideStream(setup, async () => {
      times = await timesOf(ask, 101);
    });
    const [median, slow] = [50, 95].map((share) => percentile(times, share).toFixed(1));
    console.log(
      `Over ${size} chunks a query takes ${median} ms at the median and ${slow} ms at the 95th percentile: 101 in ${stream}.`,
    );
  }
});
