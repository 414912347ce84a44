// Has a process of its own read a file, and stores the chunks and terms that it sends.
import { on } from "node:events";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { eq, sql } from "drizzle-orm";
import { db } from "@/db/client";
import { chunks, files, postings } from "@/db/schema";
import { badRequest, logFault, SluiceError } from "@/lib/core/errors";
import { settings } from "@/lib/core/settings";
import { singleton } from "@/lib/core/singleton";
import { kill, startProcess } from "@/lib/hosts/process";
import { indexVectors } from "@/lib/retrieval/vectors";
import type { Reader } from "./access";
import type { Extracted, Job } from "./extract/main";
import { type FileRecord, findFile, getFile, readFileBytes } from "./store";

const TIME_LIMIT_MS = 120_000;
const MEMORY_MB = 1024;

/** Two files are read at a time. */
const queue = singleton("indexing", () => ({
  lanes: [Promise.resolve(), Promise.resolve()],
  jobs: new Map<string, Promise<void>>(),
}));

/** Never rejects: a failure is the file's status. */
export function indexFile(id: string): Promise<void> {
  let job = queue.jobs.get(id);
  if (!job) {
    job = (queue.lanes.shift() as Promise<void>)
      .then(() => index(id))
      .catch(logFault)
      .finally(() => queue.jobs.delete(id));
    queue.jobs.set(id, job);
    queue.lanes.push(job);
  }
  return job;
}

export async function markPending(id: string): Promise<void> {
  await db().update(files).set({ status: "pending" }).where(eq(files.id, id));
}

/** Takes up what a stop interrupted. */
export async function resumeIndexing(): Promise<void> {
  for (const { id } of await db().select({ id: files.id }).from(files).where(eq(files.status, "pending")))
    void indexFile(id);
  indexVectors();
}

/** A file once it has been read. One that cannot be is an error that says why. */
export async function indexedFile(reader: Reader, id: string): Promise<FileRecord> {
  let file = await getFile(reader, id);
  if (file.data.status === "completed") return file;
  // Another process may be reading it. If that one is gone, this one takes over.
  for (
    let waited = 0;
    file.data.status === "pending" && !queue.jobs.has(id) && waited < TIME_LIMIT_MS;
    waited += 200
  ) {
    await sleep(200);
    file = await getFile(reader, id);
  }
  if (!file.data.status || file.data.status === "pending") await indexFile(id);
  file = await getFile(reader, id);
  if (file.data.status !== "completed")
    throw badRequest(`${file.filename} could not be read. ${file.data.error}`);
  return file;
}

async function index(id: string): Promise<void> {
  const [file] = await db().select({ key: files.key, name: files.name }).from(files).where(eq(files.id, id));
  if (!file) return;
  const clear = (): Promise<unknown> =>
    Promise.all([chunks, postings].map((table) => db().delete(table).where(eq(table.fileKey, file.key))));
  try {
    await clear();
    const totals = await extract({ ...file, bytes: await readFileBytes(id) });
    await db()
      .update(files)
      .set({ ...totals, status: "completed" })
      .where(eq(files.id, id));
    indexVectors();
  } catch (error) {
    if (!(error instanceof SluiceError) && (await findFile(id))) logFault(error);
    await clear();
    const message = error instanceof SluiceError ? error.message : "Sluice ran into an error.";
    await db().update(files).set({ status: "failed", error: message }).where(eq(files.id, id));
  }
}

async function extract(job: Job): Promise<Extract<Extracted, { type: "done" }>["totals"]> {
  const program = join(/* turbopackIgnore: true */ settings().root, "dist", "host", "extract.js");
  const child = startProcess(
    process.execPath,
    [`--max-old-space-size=${MEMORY_MB}`, program, String(MEMORY_MB)],
    {
      stdio: ["ignore", "ignore", "ignore", "ipc"],
      serialization: "advanced",
      detached: process.platform !== "win32",
    },
  );
  const ended = new AbortController();
  const end = (why: string) => (): void => ended.abort(badRequest(why));
  const limit = setTimeout(
    end(`Reading it took longer than the limit of ${TIME_LIMIT_MS / 1000} s.`),
    TIME_LIMIT_MS,
  );
  child.on("exit", end(`Reading it took more than the limit of ${MEMORY_MB} MB of memory.`)).send(job);
  try {
    for await (const [message] of on(child, "message", { signal: ended.signal }) as AsyncIterable<
      [Extracted]
    >) {
      // From here on, it only waits for the database.
      clearTimeout(limit);
      if (message.type === "failed") throw badRequest(message.reason);
      if (message.type === "done") return message.totals;
      const rows = sql`json_to_recordset(${message.rows}::text::json)`;
      await db().execute(
        message.type === "chunks"
          ? sql`insert into ${chunks} (id, file_key, page, text) select id, ${job.key}, page, text
              from ${rows} as given (id bigint, page int, text text) on conflict do nothing`
          : sql`insert into ${postings} (term, file_key, entries) select term, ${job.key}, decode(entries, 'base64')
              from ${rows} as given (term text, entries text) on conflict do nothing`,
      );
      child.send("more");
    }
    throw ended.signal.reason;
  } catch (error) {
    throw ended.signal.reason ?? error;
  } finally {
    clearTimeout(limit);
    kill(child);
  }
}
