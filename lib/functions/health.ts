// How each function has been doing since this process started.
import { singleton } from "@/lib/core/singleton";
import type { Step } from "@/lib/turn/trace";

export interface Health {
  /** A round's chunks count as one call. */
  calls: number;
  errors: number;
  restarts: number;
  /** Of the latest calls, in milliseconds. */
  median_ms: number;
  p95_ms: number;
}

const KEPT_TIMES = 1000;

type Tally = Pick<Health, "calls" | "errors" | "restarts"> & { times: number[] };
const tallies = singleton("function-health", () => new Map<string, Tally>());

function tallyOf(id: string): Tally {
  let tally = tallies.get(id);
  if (!tally) {
    tally = { calls: 0, errors: 0, restarts: 0, times: [] };
    tallies.set(id, tally);
  }
  return tally;
}

export function countCalls(steps: Step[]): void {
  for (const { fn, ms, outcome } of steps) {
    if (!fn) continue;
    const tally = tallyOf(fn);
    tally.times[tally.calls++ % KEPT_TIMES] = ms;
    if (outcome === "failed") tally.errors++;
  }
}

export function countRestart(id: string): void {
  tallyOf(id).restarts++;
}

export function healthOf(id: string): Health {
  const { times, ...counts } = tallyOf(id);
  const sorted = Float64Array.from(times).sort();
  const at = (share: number): number => sorted[Math.ceil(sorted.length * share) - 1] ?? 0;
  return { ...counts, median_ms: at(0.5), p95_ms: at(0.95) };
}

export function dropHealth(id: string): void {
  tallies.delete(id);
}
