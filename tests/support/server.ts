import { type ChildProcess, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import postgres from "postgres";

async function onDatabaseServer(statement: string) {
  const sql = postgres(process.env.TEST_DATABASE_URL, { onnotice: () => {} });
  await sql.unsafe(statement).finally(() => sql.end());
}

/** A new data folder and, with `TEST_DATABASE_URL`, a new database on that server. */
export async function createStorage() {
  const env: Record<string, string> = { DATA_DIR: mkdtempSync(join(tmpdir(), "sluice-")), DATABASE_URL: "" };
  const name = `sluice_${randomUUID().replaceAll("-", "")}`;
  if (process.env.TEST_DATABASE_URL) {
    await onDatabaseServer(`create database ${name}`);
    env.DATABASE_URL = Object.assign(new URL(process.env.TEST_DATABASE_URL), { pathname: `/${name}` }).href;
  }
  async function remove() {
    rmSync(env.DATA_DIR, { recursive: true, force: true });
    if (env.DATABASE_URL) await onDatabaseServer(`drop database ${name} with (force)`);
  }
  return { env, remove };
}

/** The production server, as `npm start` runs it. */
export class Server {
  url = "";
  output = "";
  process: ChildProcess;

  constructor(
    public env: Record<string, string>,
    private readonly command = { cwd: ".", args: ["bin/sluice.js"] },
  ) {}

  /** Rejects with what the server printed if it exits. After a stop, it takes the same port again. */
  async start() {
    const PORT = this.url ? new URL(this.url).port : "0";
    const neutral = { PORT, HOST: "", AUTH_SECRET: "", OPENAI_API_BASE_URL: "" };
    this.output = "";
    this.process = spawn(process.execPath, this.command.args, {
      cwd: this.command.cwd,
      env: { ...process.env, ...neutral, ...this.env },
    });
    await new Promise<void>((resolve, reject) => {
      for (const stream of [this.process.stdout, this.process.stderr]) {
        stream.on("data", (text) => {
          this.output += text;
          const port = /running at http:\S+:(\d+)/.exec(this.output)?.[1];
          if (!port) return;
          this.url = `http://127.0.0.1:${port}`;
          resolve();
        });
      }
      this.process.on("close", () => reject(new Error(this.output)));
    });
    return this;
  }

  async stop(signal: NodeJS.Signals = "SIGTERM") {
    if (this.process.exitCode !== null || this.process.signalCode) return;
    this.process.kill(signal);
    await once(this.process, "exit");
  }
}
