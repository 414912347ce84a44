// Tells the server when calls begin, so that it can time them, but no more often than it needs to know.
import { type HookCall, isFilterHook } from "../protocol";
import { flush, send } from "./channel";

/** While calls keep the host busy, the server hears from it at least this often. */
export const NOTICE_MS = 50;

let noticedAt = 0;
/** The hook whose time limit the server now applies. Told of none, it applies the shortest. */
let timed = "stream";

export function batchArrived(): void {
  noticedAt = performance.now();
  timed = "stream";
}

export function lastNotice(): number {
  return noticedAt;
}

/** Call before a hook runs. */
export function beginning({ id, hook, alone }: HookCall & { id: number }): void {
  const known = alone || (hook === timed && isFilterHook(hook));
  timed = hook;
  if (!known || performance.now() - noticedAt > NOTICE_MS) announce(id);
}

export function announce(id: number): void {
  send({ type: "started", id });
  flush();
  noticedAt = performance.now();
}
