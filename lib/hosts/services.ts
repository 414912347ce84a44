import { LRUCache } from "lru-cache";
import { z } from "zod";
import { SluiceError, toSluiceError } from "@/lib/core/errors";
import { singleton } from "@/lib/core/singleton";
import { Store } from "@/lib/core/store";
import { parse } from "@/lib/http/parse";
import type { HostRequest } from "./protocol";

/** What one function may ask of one turn. */
export type TurnServices = Record<"emit" | "ask" | "complete", (argument: unknown) => unknown>;

/** Work that a hook leaves running may still emit for this long after the turn. */
const AFTER_TURN_MS = 60 * 60_000;

const turns = singleton("turn-services", () => ({
  lastId: 0,
  running: new Map<number, TurnServices>(),
  ended: new LRUCache<number, TurnServices>({ max: 20_000, ttl: AFTER_TURN_MS }),
}));

/** Returns the number by which a host refers to these services. */
export function openServices(services: TurnServices): number {
  turns.running.set(++turns.lastId, services);
  return turns.lastId;
}

/** `later` serves what is asked from now on. */
export function closeServices(turn: number, later: TurnServices | undefined): void {
  turns.running.delete(turn);
  if (later) turns.ended.set(turn, later);
}

export function functionStore(functionId: string): Store {
  return new Store(`function ${functionId}`);
}

const storeRequest = z.object({
  action: z.enum(["get", "set", "increment", "delete"]),
  key: z.string().max(500),
  value: z.unknown().optional(),
  ttl: z.number().positive().max(1e10).optional(),
  by: z.number().optional(),
});

export async function serveRequest(
  functionId: string,
  { turn, method, args }: HostRequest,
): Promise<unknown> {
  try {
    if (method === "store") {
      const { action, key, value, ...options } = parse(storeRequest, args[0]);
      const store = functionStore(functionId);
      return await (action === "set" ? store.set(key, value, options) : store[action](key, options));
    }
    const services = turns.running.get(turn) ?? turns.ended.get(turn);
    if (!services) throw new SluiceError(409, "turn_ended", "The turn has ended.");
    return await services[method](args[0]);
  } catch (error) {
    throw toSluiceError(error);
  }
}
