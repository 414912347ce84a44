import { execFile } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { Worker } from "node:worker_threads";
import type { PGlite, QueryOptions } from "@electric-sql/pglite";
import type { Command, Outcome } from "./thread";

/** Starts the database thread, and returns as much of PGlite's interface as Drizzle calls. */
export async function startEmbedded(programs: string, folder: string): Promise<PGlite> {
  if (!existsSync(folder)) {
    await promisify(execFile)(process.execPath, [join(programs, "database-create.js"), folder]);
  }
  const thread = new Worker(join(programs, "database-thread.js"), { workerData: folder });
  await once(thread, "message");

  async function send(command: Command): Promise<unknown> {
    thread.postMessage(command);
    const [outcome] = (await once(thread, "message")) as [Outcome];
    if ("error" in outcome) throw Object.assign(new Error(outcome.error.message), outcome.error);
    return outcome.value;
  }

  // Drizzle's parsers all return the text unchanged, so their types are enough to send.
  const query = (sql: string, params: unknown[] = [], { rowMode, parsers = {} }: QueryOptions = {}) =>
    send({ type: "query", sql, params, rowMode, textTypes: Object.keys(parsers) });

  // There is one session: a transaction must have it to itself.
  let queue: Promise<unknown> = Promise.resolve();
  function exclusively<T>(work: () => Promise<T>): Promise<T> {
    const result = queue.then(work);
    queue = result.catch(() => {});
    return result;
  }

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
          await query("rollback");
          throw error;
        }
      }),
    close: () => exclusively(() => send({ type: "close" })).then(() => thread.terminate()),
  } as unknown as PGlite;
}
