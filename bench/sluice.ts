import { type Child, start } from "./child";
import { machine } from "./measure";
import { type Api, signUp, sluiceEnvironment } from "./servers";

export interface Setup extends Api {
  sluice: Child;
}

/** Runs `work` against a new Sluice and a provider: on the embedded database, or the empty one at BENCH_DATABASE_URL. */
export async function withSluice(work: (setup: Setup) => Promise<void>): Promise<void> {
  const provider = await start([process.execPath, "dist/bench/provider.js"]);
  const DATABASE_URL = process.env.BENCH_DATABASE_URL ?? "";
  const sluice = await start([process.execPath, "bin/sluice.js"], {
    ...sluiceEnvironment(provider.url),
    DATABASE_URL,
  });
  try {
    console.log(`${machine()}, ${DATABASE_URL ? "PostgreSQL" : "embedded database"}\n`);
    await work({ ...(await signUp(sluice.url)), sluice });
  } finally {
    await Promise.all([provider.stop(), sluice.stop()]);
  }
}
