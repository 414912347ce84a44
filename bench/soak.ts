// Keeps 200 streams going while hosts are killed and functions saved. See docs/performance.md.
// The argument is the number of minutes, by default ten.
import { setTimeout as sleep } from "node:timers/promises";
import { CHAINS } from "./chains";
import { childrenOf, memory } from "./child";
import { BrokenOff, Load } from "./load";
import { addFunction } from "./servers";
import { withSluice } from "./sluice";

const STREAMS = 200;
const SHAPE = { chunks: 200, gap: 20 };
const minutes = Number(process.argv[2] ?? 10);

await withSluice(async (setup) => {
  const { sluice, token, post } = setup;
  // The languages take turns along the chain.
  const sources = CHAINS.TypeScript.map((source, i) => (i % 2 ? `${CHAINS.Python[i]}#` : `${source}//`));
  for (const [i, source] of sources.entries())
    await addFunction(setup, `f${i}`, source, ["toggle", "toggle/global"]);
  const headers = { authorization: `Bearer ${token}` };
  const load = new Load({ url: `${sluice.url}/api/chat/completions`, headers, filtered: true });
  const counts = { whole: 0, failed: 0, kills: 0, saves: 0 };
  let running = true;

  async function caller(i: number): Promise<void> {
    for (await sleep(i * 20); running; ) {
      try {
        await load.turn(SHAPE);
        counts.whole++;
      } catch (error) {
        if (!(error instanceof BrokenOff)) throw error;
        counts.failed++;
        await sleep(i * 10);
      }
    }
  }

  async function disturb(): Promise<void> {
    for (let step = 0; running; step++) {
      await sleep(7000);
      const i = Math.floor(step / 2) % sources.length;
      if (step % 2) {
        await post(`/api/v1/functions/id/f${i}/update`, {
          name: `f${i}`,
          content: `${sources[i]} ${step}\n`,
        });
        counts.saves++;
        continue;
      }
      const hosts = childrenOf(sluice.process.pid);
      process.kill(Number(hosts[i % hosts.length]), "SIGKILL");
      counts.kills++;
    }
  }

  async function report(): Promise<void> {
    console.log(
      "| Minute | Memory, MB | Whole replies | Ended by an error | Kills | Saves |\n| --- | --- | --- | --- | --- | --- |",
    );
    for (let minute = 1; minute <= minutes; minute++) {
      await sleep(60_000);
      console.log(`| ${[minute, memory(sluice).toFixed(0), ...Object.values(counts)].join(" | ")} |`);
    }
    running = false;
  }

  await Promise.all([report(), disturb(), ...Array.from({ length: STREAMS }, (_, i) => caller(i))]);
  await load.close();
});
