// PGlite runs queries on the calling thread. Here they cannot hold up a stream.

import { fsyncSync } from "node:fs";
import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import { PGlite } from "@electric-sql/pglite";
import { vector } from "@electric-sql/pglite-pgvector";

export type Command =
  | { type: "query"; sql: string; params: unknown[]; rowMode?: "array" | "object"; textTypes: string[] }
  | { type: "close" };
/** After a `fatal` error, PGlite would never answer again. */
export type Outcome = { value: unknown } | { error: { message: string; code?: string }; fatal: boolean };

interface EmscriptenNodeFs {
  NODEFS: { stream_ops: { fsync?: (stream: { nfd?: number }) => number } };
}

// As shipped, PGlite never syncs to disk: it passes -F, and its file system has no fsync.
const pg = await PGlite.create(workerData as string, {
  extensions: { vector },
  startParams: [
    ...PGlite.defaultStartParams.filter((param) => param !== "-F"),
    ...["fsync=on", "wal_sync_method=fsync", "shared_buffers=32MB", "default_statistics_target=10"].flatMap(
      (setting) => ["-c", setting],
    ),
  ],
});
(pg.Module as unknown as EmscriptenNodeFs).NODEFS.stream_ops.fsync = ({ nfd }) => {
  if (nfd !== undefined) fsyncSync(nfd);
  return 0;
};

function run(command: Command): Promise<unknown> {
  if (command.type === "close") return pg.close();
  const parsers = Object.fromEntries(command.textTypes.map((type) => [type, (text: string) => text]));
  return pg.query(command.sql, command.params, { rowMode: command.rowMode, parsers });
}

const port = parentPort as MessagePort;
const answer = (outcome: Outcome): void => port.postMessage(outcome);
port.on("message", (command: Command) =>
  run(command).then(
    (value) => answer({ value }),
    ({ name, message, code, severity }: NodeJS.ErrnoException & { severity?: string }) =>
      answer({
        error: { message, code },
        fatal: severity === "PANIC" || severity === "FATAL" || name === "RuntimeError",
      }),
  ),
);
answer({ value: "ready" });
