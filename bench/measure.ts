import { cpus } from "node:os";

export function machine(): string {
  return `${cpus().length} cores of ${cpus()[0]?.model}, Node ${process.versions.node}`;
}

/** Milliseconds on a clock that all processes on this machine share. */
export function now(): number {
  return Number(process.hrtime.bigint() / 1000n) / 1000;
}

export function percentile(values: number[], share: number): number {
  return Float64Array.from(values).sort()[Math.ceil((values.length * share) / 100) - 1] ?? Number.NaN;
}

/** The milliseconds that each of some runs of `work` takes. */
export async function timesOf(work: () => Promise<unknown>, runs: number): Promise<number[]> {
  const times: number[] = [];
  while (times.length < runs) {
    const began = performance.now();
    await work();
    times.push(performance.now() - began);
  }
  return times;
}
