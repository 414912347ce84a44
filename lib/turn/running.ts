import { setTimeout as sleep } from "node:timers/promises";
import { findUser } from "@/lib/auth/users";
import { SluiceError } from "@/lib/core/errors";
import { singleton } from "@/lib/core/singleton";
import type { Turn } from "./turn";

export const runningTurns = singleton("running-turns", () => new Set<Turn>());

const OUTLETS_MS = 3000;

/** Lets turns finish for `graceMs`, then stops the rest and gives their outlets a moment. */
export async function finishRunningTurns(graceMs: number): Promise<void> {
  if (!runningTurns.size) return;
  await untilIdle(graceMs);
  const reason = new SluiceError(503, "shutting_down", "Sluice was shut down before the reply was finished.");
  for (const turn of runningTurns) turn.stop(reason);
  await untilIdle(OUTLETS_MS);
}

export async function stopTurnsOfBarredUsers(): Promise<void> {
  for (const turn of [...runningTurns]) {
    const { role = "pending" } = (await findUser(turn.input.user.id)) ?? {};
    if (role === "pending")
      turn.stop(new SluiceError(403, "forbidden", "This account no longer has access."));
  }
}

async function untilIdle(limitMs: number): Promise<void> {
  const deadline = Date.now() + limitMs;
  do await sleep(100);
  while (runningTurns.size && Date.now() < deadline);
}
