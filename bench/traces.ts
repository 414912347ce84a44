// What traces cost. Two servers take turns, so that a change in the machine's speed meets both.
import { cpuTime, start } from "./child";
import { Load } from "./load";
import { machine } from "./measure";
import { sluice } from "./servers";

const SHAPE = { chunks: 20, gap: 0 };

const provider = await start([process.execPath, "dist/bench/provider.js"]);
const sides = await Promise.all(
  ["7", "0"].map(async (TRACE_DAYS) => {
    const { child, endpoint } = await sluice("TypeScript", { TRACE_DAYS })(provider.url);
    return { TRACE_DAYS, child, load: new Load(endpoint), turns: 0, seconds: 0, cpu: 0 };
  }),
);
for (const side of sides) await side.load.sustain(SHAPE, 32, 8000);
for (const side of sides) side.cpu = cpuTime(side.child);
for (let round = 0; round < 10; round++) {
  for (const side of sides) {
    const { turns, seconds } = await side.load.sustain(SHAPE, 32, 2000);
    side.turns += turns;
    side.seconds += seconds;
  }
}
console.log(machine());
for (const { TRACE_DAYS, child, load, turns, seconds, cpu } of sides) {
  const [rate, each] = [turns / seconds, (cpuTime(child) - cpu) / turns].map(Math.round);
  console.log(`TRACE_DAYS=${TRACE_DAYS}: ${rate} turns a second, ${each} µs of CPU for each.`);
  await load.close();
  await child.stop();
}
await provider.stop();
