import { execFile } from "node:child_process";
import { once } from "node:events";
import { existsSync, statfsSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { Worker } from "node:worker_threads";
import type { PGlite, QueryOptions } from "@electric-sql/pglite";
import type { Command, Outcome } from "./thread";

/** Room for two segments of the write-ahead log. */
const NEEDED_BYTES = 32 * 1024 * 1024;

function refuseFullDisk(folder: string): void {
  const { bavail, bsize } = statfsSync(folder);
  if (bavail * bsize < NEEDED_BYTES) throw Object.assign(new Error("The disk is full."), { code: "ENOSPC" });
}

/** Starts the database thread, and returns as much of PGlite's interface as Drizzle calls. */
export async function startEmbedded(programs: string, folder: string): Promise<PGlite> {
  if (!existsSync(folder)) {
    await promisify(execFile)(process.execPath, [join(programs, "database-create.js"), folder]);
  }
  let thread: Worker | undefined;

  /** After a crash, PostgreSQL recovers from its log as it starts. */
  async function start(): Promise<void> {
    refuseFullDisk(folder);
    const starting = new Worker(join(programs, "database-thread.js"), { workerData: folder });
    starting.on("error", () => {
      if (thread === starting) thread = undefined;
    });
    await once(starting, "message");
    thread = starting;
  }

  async function send(command: Command): Promise<unknown> {
    const asked = thread;
    if (!asked) throw Object.assign(new Error("The embedded database has stopped."), { code: "57P02" });
    asked.postMessage(command);
    const [outcome] = (await once(asked, "message")) as [Outcome];
    if (!("error" in outcome)) return outcome.value;
    if (outcome.fatal) {
      thread = undefined;
      await asked.terminate();
      refuseFullDisk(folder);
    }
    throw Object.assign(new Error(outcome.error.message), outcome.error);
  }

  // Drizzle's parsers all return the text unchanged, so their types are enough to send.
  const query = (sql: string, params: unknown[] = [], { rowMode, parsers = {} }: QueryOptions = {}) =>
    send({ type: "query", sql, params, rowMode, textTypes: Object.keys(parsers) });

  // There is one session: a transaction must have it to itself.
  let queue: Promise<unknown> = Promise.resolve();
  let closed = false;
  function exclusively<T>(work: () => Promise<T>): Promise<T> {
    const result = queue.then(() => (thread || closed ? work() : start().then(work)));
    queue = result.catch(() => {});
    return result;
  }

  await start();
  return {
    query: (...args: Parameters<typeof query>) => exclusively(() => query(...args)),
    transaction: (work: (transaction: { query: typeof query }) => Promise<unknown>) =>
      exclusively(async () => {
        await query("begin");
        try {
          const result = await work({ query });
          await query("commit");
          return result;
        } catch (error) {
          if (thread) await query("rollback");
          throw error;
        }
      }),
    close() {
      closed = true;
      return exclusively(async () => {
        if (thread) await send({ type: "close" });
        await thread?.terminate();
        thread = undefined;
      });
    },
  } as unknown as PGlite;
}
