import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { type Child, start } from "./child";

export interface Setup {
  provider: Child;
  sluice: Child;
  token: string;
  /** Calls Sluice as its admin. */
  post<T>(path: string, body: object): Promise<T>;
  get(path: string): Promise<Response>;
}

/** Runs `work` against a new Sluice and a provider, and removes them again. */
export async function withSluice(databaseUrl: string, work: (setup: Setup) => Promise<void>): Promise<void> {
  const DATA_DIR = mkdtempSync(join(tmpdir(), "sluice-bench-"));
  const provider = await start(["dist/bench/provider.js"]);
  const env = {
    PORT: "0",
    HOST: "",
    DATA_DIR,
    DATABASE_URL: databaseUrl,
    OPENAI_API_BASE_URL: `${provider.url}/v1`,
  };
  const sluice = await start(["bin/sluice.js"], env);
  let token = "";
  async function call(path: string, init: RequestInit = {}): Promise<Response> {
    const response = await fetch(sluice.url + path, {
      ...init,
      headers: { authorization: `Bearer ${token}` },
    });
    if (!response.ok) throw new Error(await response.text());
    return response;
  }
  const post = async <T>(path: string, given: object): Promise<T> =>
    (
      await call(path, { method: "POST", body: given instanceof FormData ? given : JSON.stringify(given) })
    ).json();
  try {
    ({ token } = await post<{ token: string }>("/api/v1/auths/signup", {
      name: "Bench",
      email: "bench@example.com",
      password: "benchmark",
    }));
    console.log(`${cpus().length} cores of ${cpus()[0]?.model}, Node ${process.versions.node}\n`);
    await work({ provider, sluice, token, post, get: call });
  } finally {
    await Promise.all([provider, sluice].map((child) => child.process.kill() && once(child.process, "exit")));
    rmSync(DATA_DIR, { recursive: true });
  }
}
