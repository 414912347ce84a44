// Tells the server when calls begin, so that it can time them, but no more often than it needs to know.
import type { HookCall } from "../protocol";
import { flush, send } from "./channel";

/** While calls keep the host busy, the server hears from it at least this often. */
export const NOTICE_MS = 50;

let noticedAt = 0;

export function batchArrived(): void {
  noticedAt = performance.now();
}

export function lastNotice(): number {
  return noticedAt;
}

/** Call before a hook runs. This also sends the results that are ready, in case the hook blocks. */
export function beginning({ id, hook, alone }: HookCall & { id: number }): void {
  if (hook !== "stream" && !alone) announce(id);
}

export function announce(id: number): void {
  send({ type: "started", id });
  flush();
  noticedAt = performance.now();
}
