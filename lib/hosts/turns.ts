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
/** A function's number is made of its turn's and of its place in the turn. */
const PLACES = 2 ** 16;

const turns = singleton("turn-services", () => ({
  lastId: 0,
  running: new Map<number, OpenTurn>(),
  ended: new LRUCache<number, OpenTurn>({ max: 10_000, ttl: AFTER_TURN_MS }),
}));

export class OpenTurn {
  /** By place. */
  readonly tokens: string[] = [];
  private readonly id = ++turns.lastId;

  constructor(public servicesAt: (place: number) => TurnServices | undefined) {
    turns.running.set(this.id, this);
  }

  /** Gives the next function the number by which its host refers to the turn, and its token. */
  join(): { number: number; token: string } {
    const number = this.id * PLACES + this.tokens.length;
    const token = `turn-${number}-${randomUUID()}`;
    this.tokens.push(token);
    return { number, token };
  }

  /** `later` serves what is asked from now on. */
  close(later: OpenTurn["servicesAt"]): void {
    this.servicesAt = later;
    turns.running.delete(this.id);
    turns.ended.set(this.id, this);
  }
}

function turnOf(number: number): OpenTurn | undefined {
  const id = Math.floor(number / PLACES);
  return turns.running.get(id) ?? turns.ended.get(id);
}

export function servicesOf(number: number): TurnServices | undefined {
  return turnOf(number)?.servicesAt(number % PLACES);
}

export function callerWithToken(token: string): Caller | undefined {
  if (!token.startsWith("turn-")) return undefined;
  const number = Number(token.split("-")[1]);
  if (turnOf(number)?.tokens[number % PLACES] !== token) return undefined;
  const reader = servicesOf(number)?.reader;
  return reader && { userId: reader.user.id, waiting: reader.waiting ?? [], lent: reader.lent ?? [] };
}
