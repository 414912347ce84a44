// With many replies at once, their chunks wait a moment for each other. Then one message to a host serves
// many turns, and one write may have several chunks.
import { singleton } from "@/lib/core/singleton";

/** Each so many calls add a millisecond to the wait. */
const CALLS_PER_MS = 16;
const MAX_WAIT_MS = 10;

export const pace = singleton("pace", () => ({ openCalls: 0, waiting: [] as (() => void)[] }));

export function withOtherChunks(wake: () => void): void {
  if (pace.openCalls < CALLS_PER_MS) wake();
  else if (pace.waiting.push(wake) === 1)
    setTimeout(release, Math.min(MAX_WAIT_MS, pace.openCalls / CALLS_PER_MS));
}

function release(): void {
  for (const wake of pace.waiting.splice(0)) wake();
}
