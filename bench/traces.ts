// What traces cost. Two servers take turns, so that a change in the machine's speed meets both. Two servers
// with the same settings also differ by a few percent, so each chain is measured on several fresh pairs.
import { setTimeout as sleep } from "node:timers/promises";
import { CHAINS, type Chain } from "./chains";
import { cpuTime, start } from "./child";
import { Load } from "./load";
import { machine } from "./measure";
import { sluice } from "./servers";

const SHAPE = { chunks: 20, gap: 0 };
const PAIRS = 4;

type Cost = Record<"traced" | "untraced", number>;

/** Microseconds of CPU for each turn. */
async function measurePair(chain: Chain, provider: string, order: (keyof Cost)[]): Promise<Cost> {
  const sides = await Promise.all(
    order.map(async (name) => {
      const { child, endpoint } = await sluice(chain, name === "traced" ? {} : { TRACE_DAYS: "0" })(provider);
      return { name, child, load: new Load(endpoint), turns: 0, cpu: 0 };
    }),
  );
  async function takeTurns(rounds: number): Promise<void> {
    for (let round = 0; round < rounds; round++)
      for (const side of sides) side.turns += (await side.load.sustain(SHAPE, 32, 500)).turns;
    // For the last traces to be written.
    await sleep(1200);
  }
  await takeTurns(16);
  for (const side of sides) Object.assign(side, { turns: 0, cpu: cpuTime(side.child) });
  await takeTurns(24);

  const cost: Cost = { traced: 0, untraced: 0 };
  for (const { name, child, load, turns, cpu } of sides) {
    cost[name] = (cpuTime(child) - cpu) / turns;
    await load.close();
    await child.stop();
  }
  return cost;
}

const added = ({ traced, untraced }: Cost): string => `${((traced / untraced - 1) * 100).toFixed(1)}%`;

const provider = await start([process.execPath, "dist/bench/provider.js"]);
console.log(
  `${machine()}\n\n| Filters | µs without | µs with | Added | Each pair |\n| --- | --- | --- | --- | --- |`,
);
for (const chain of Object.keys(CHAINS) as Chain[]) {
  if (!new RegExp(process.argv[2] ?? "").test(chain)) continue;
  const pairs: Cost[] = [];
  for (const order: (keyof Cost)[] = ["traced", "untraced"]; pairs.length < PAIRS; order.reverse())
    pairs.push(await measurePair(chain, provider.url, order));
  const mean = (name: keyof Cost): number =>
    Math.round(pairs.reduce((sum, one) => sum + one[name], 0) / PAIRS);
  const all = { traced: mean("traced"), untraced: mean("untraced") };
  console.log(
    `| ${chain} | ${all.untraced} | ${all.traced} | ${added(all)} | ${pairs.map(added).join(", ")} |`,
  );
}
await provider.stop();
