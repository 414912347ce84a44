// The turns that functions may ask things of, through their host or over HTTP.

import { randomUUID } from "node:crypto";
import { LRUCache } from "lru-cache";
import { singleton } from "@/lib/core/singleton";
import type { Reader } from "@/lib/files/access";

/** What one function may ask of one turn. */
export type TurnServices = Record<
  "emit" | "ask" | "complete" | "retrieve",
  (argument: unknown) => unknown
> & { reader: Reader };

/** Whom a function's token stands for. */
export interface Caller {
  userId: string;
  /** The functions that are waiting for a call made with it, and so take no part in that call. */
  waiting: string[];
  /** The collections that are attached to the turn's model. */
  lent: string[];
}

/** Work that a hook leaves running may still use its turn for this long. */
const AFTER_TURN_MS = 60 * 60_000;
const ended = { max: 20_000, ttl: AFTER_TURN_MS };

const turns = singleton("turn-services", () => ({
  lastId: 0,
  running: new Map<number, TurnServices>(),
  callers: new Map<string, Caller>(),
  ended: new LRUCache<number, TurnServices>(ended),
  endedCallers: new LRUCache<string, Caller>(ended),
}));

export interface OpenTurn {
  /** By which a host refers to the services. */
  number: number;
  token: string;
  /** `later` serves what is asked from now on. */
  close(later: TurnServices): void;
}

export function openTurn(services: TurnServices, caller: Caller): OpenTurn {
  const number = ++turns.lastId;
  const token = `turn-${randomUUID()}`;
  turns.running.set(number, services);
  turns.callers.set(token, caller);
  return {
    number,
    token,
    close(later) {
      turns.running.delete(number);
      turns.callers.delete(token);
      turns.ended.set(number, later);
      turns.endedCallers.set(token, caller);
    },
  };
}

export function servicesOf(number: number): TurnServices | undefined {
  return turns.running.get(number) ?? turns.ended.get(number);
}

export function callerWithToken(token: string): Caller | undefined {
  return turns.callers.get(token) ?? turns.endedCallers.get(token);
}
