// Measures Sluice beside a bare proxy, and prints a Markdown table. An argument selects rows by name.
import { setTimeout as sleep } from "node:timers/promises";
import { CHAINS } from "./chains";
import { type Child, cpuTime, start } from "./child";
import { Load, type Shape } from "./load";
import { withSluice } from "./sluice";

const STREAMS = 40;
const PACED: Shape = { chunks: 400, gap: 20 };
const SHORT: Shape = { chunks: 20, gap: 0 };
const LONG: Shape = { chunks: 1000, gap: 0, history: 200 };
const FIRST: Shape = { chunks: 1, gap: 2 };

async function cpuPerChunk(load: Load, server: Child): Promise<number> {
  const before = cpuTime(server.process.pid);
  // Spread out, as real streams are: in step, one wake-up would serve them all.
  await Promise.all(
    Array.from({ length: STREAMS }, (_, i) => sleep((i * PACED.gap) / STREAMS).then(() => load.turn(PACED))),
  );
  return (cpuTime(server.process.pid) - before) / (STREAMS * PACED.chunks);
}

async function firstToken(load: Load): Promise<number> {
  const times: number[] = [];
  while (times.length < 301) times.push(await load.turn(FIRST));
  return times.sort((a, b) => a - b)[150] as number;
}

async function measure(server: Child, direct: Load, token?: string): Promise<number[]> {
  const load = new Load(server.url, token);
  await load.sustain(SHORT, 16, 3000);
  await load.sustain({ chunks: 50, gap: 1 }, STREAMS, 1000);
  const figures = [
    await cpuPerChunk(load, server),
    (await firstToken(load)) - (await firstToken(direct)),
    await load.sustain(SHORT, 16, 4000),
    await load.sustain(LONG, 16, 3000),
  ];
  await load.close();
  return figures;
}

await withSluice("", async ({ provider, sluice, token, post }) => {
  const proxy = await start(["dist/bench/proxy.js", provider.url]);
  const direct = new Load(provider.url);
  const floor = await measure(proxy, direct).finally(() => proxy.process.kill());
  const print = (name: string, figures: number[]): void => {
    const cells = figures.map(
      (figure, i) => `${figure.toFixed(i === 1 ? 1 : 0)} (${(figure / (floor[i] ?? 0)).toFixed(2)}×)`,
    );
    console.log(`| ${name} | ${cells.join(" | ")} |`);
  };
  console.log(
    "| | CPU per chunk, µs | Added to first token, ms | Short turns/s | Long turns/s |\n| --- | --- | --- | --- | --- |",
  );
  print("Bare proxy", floor);
  for (const [name, sources] of Object.entries(CHAINS)) {
    if (!name.includes(process.argv[2] ?? "")) continue;
    const functions = sources.map((content, i) => ({
      id: `f${i}`,
      name: `F${i}`,
      content,
      is_active: true,
      is_global: true,
    }));
    await post("/api/v1/functions/sync", { functions });
    print(`Sluice, ${name}`, await measure(sluice, direct, token));
  }
  await direct.close();
});
