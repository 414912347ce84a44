// Measures Sluice beside other servers, and prints a Markdown table. See docs/performance.md.
// The first argument selects servers and the second measures, each as a regular expression.
import { setTimeout as sleep } from "node:timers/promises";
import { type Child, cpuTime, memory, start } from "./child";
import { Load, type Shape } from "./load";
import { machine, percentile } from "./measure";
import { bareProxy, openWebUi, plain, portkey, type Starter, sluice } from "./servers";

const SHORT: Shape = { chunks: 20, gap: 0 };
const FIRST: Shape = { chunks: 1, gap: 2 };
const PACED: Shape = { chunks: 300, gap: 20 };
const RAMP_MS = 2000;
const MAX_DELAY_MS = 50;

const { OPEN_WEBUI, PORTKEY, BENCH_PEER } = process.env;
const SERVERS: Record<string, Starter | "" | undefined> = {
  "Bare proxy": bareProxy,
  Portkey: PORTKEY && portkey(PORTKEY),
  Peer: BENCH_PEER && plain(BENCH_PEER.split(" ")),
  "Sluice, no filters": sluice("none"),
  "Sluice, TypeScript chain": sluice("TypeScript"),
  "Sluice, Python chain": sluice("Python"),
  "Open WebUI, Python chain": OPEN_WEBUI && openWebUi(OPEN_WEBUI),
};

const provider = await start([process.execPath, "dist/bench/provider.js"]);
const direct = new Load({ url: `${provider.url}/v1/chat/completions` });

/** The median and the 99th percentile, one turn at a time, for up to 1,000 turns or ten seconds. */
async function firstToken(load: Load): Promise<[number, number]> {
  const times: number[] = [];
  for (const began = performance.now(); times.length < 1000 && performance.now() - began < 10_000; )
    times.push(await load.turn(FIRST));
  return [percentile(times, 50), percentile(times, 99)];
}

/** Quadruples the number of streams until their chunks come late, and then narrows it down to a tenth. */
async function streamsHeld(load: Load): Promise<number> {
  const holds = async (count: number): Promise<boolean> =>
    load.streams(count, { ...PACED, chunks: 200 }, RAMP_MS).then(
      (delays) => percentile(delays, 99) < MAX_DELAY_MS,
      // A server that drops connections does not hold them. A wrong reply has no code, and ends the run.
      (error) => (error.code ? false : Promise.reject(error)),
    );
  let [held, failed] = [0, 50];
  for (; await holds(failed); failed *= 4) held = failed;
  for (let i = 0; i < 4; i++) {
    const count = Math.round(held ? Math.sqrt(held * failed) : failed / 2);
    if (await holds(count)) held = count;
    else failed = count;
  }
  return held;
}

const MEASURES: Record<string, (load: Load, child: Child) => Promise<number[]>> = {
  "Start, s | Memory at rest, MB": async (load, child) => {
    await load.turn(SHORT);
    await sleep(5000);
    return [child.readyMs / 1000, memory(child)];
  },
  "Turns/s | CPU per turn, µs": async (load, child) => {
    await load.sustain(SHORT, 32, 5000);
    const before = cpuTime(child);
    const { turns, seconds } = await load.sustain(SHORT, 32, 6000);
    return [turns / seconds, (cpuTime(child) - before) / turns];
  },
  "First token added, ms | 99th percentile": async (load) => {
    const [[median, slow], [floor]] = [await firstToken(load), await firstToken(direct)];
    return [median - floor, slow - floor];
  },
  "CPU per chunk, µs": async (load, child) => {
    await load.streams(20, { chunks: 200, gap: 2 }, 0);
    const before = cpuTime(child);
    await load.streams(200, PACED, RAMP_MS / 2);
    return [(cpuTime(child) - before) / (200 * PACED.chunks)];
  },
  "Streams held": async (load) => [await streamsHeld(load)],
};

const [servers = "", measures = ""] = process.argv.slice(2);
const chosen = Object.entries(MEASURES).filter(([name]) => new RegExp(measures).test(name));
const head = `| | ${chosen.map(([name]) => name).join(" | ")} |`;
console.log(`${machine()}\n\n${head}\n${head.replace(/[^|]+/g, " --- ")}`);
for (const [name, starter] of Object.entries(SERVERS)) {
  if (!starter || !new RegExp(servers).test(name)) continue;
  const { child, endpoint } = await starter(provider.url);
  const load = new Load(endpoint);
  const figures: number[] = [];
  for (const [, measure] of chosen) figures.push(...(await measure(load, child)));
  await load.turn(SHORT);
  if (endpoint.filtered && !load.outletCount) throw new Error(`${name} did not run the outlet.`);
  console.log(`| ${name} | ${figures.map((figure) => figure.toFixed(figure < 20 ? 2 : 0)).join(" | ")} |`);
  await load.close();
  await child.stop();
}
await Promise.all([direct.close(), provider.stop()]);
