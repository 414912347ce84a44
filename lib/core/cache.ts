import { LRUCache } from "lru-cache";
import { database } from "@/db/client";
import { singleton } from "./singleton";

/** What admins and users change, and turns read from memory. */
const TOPICS = ["users", "connections", "functions", "models"] as const;
export type Topic = (typeof TOPICS)[number];

const caches = singleton(
  "caches",
  () => new Map(TOPICS.map((topic) => [topic, new LRUCache<string, Promise<unknown>>({ max: 20_000 })])),
);
const listeners = singleton("cache-listeners", () => new Set<(topic: Topic) => void>());

/** Loads a value once, and again after its topic has changed. Callers must not modify it. */
export function cached<T>(topic: Topic, key: string, load: () => Promise<T>): Promise<T> {
  const cache = caches.get(topic);
  const known = cache?.get(key);
  if (known) return known as Promise<T>;
  const loading = load();
  cache?.set(key, loading);
  loading.catch(() => cache?.delete(key));
  return loading;
}

/** Call after a write: the next request sees it, here and on other processes with this database. */
export async function changed(...topics: Topic[]): Promise<void> {
  for (const topic of topics) forget(topic);
  await Promise.all(topics.map((topic) => database().announce(topic)));
}

/** Drops what is cached under one topic, or under all. */
export function forget(only?: string): void {
  for (const [topic, cache] of caches) {
    if (only && only !== topic) continue;
    cache.clear();
    for (const listener of listeners) listener(topic);
  }
}

export function onChange(listener: (topic: Topic) => void): void {
  listeners.add(listener);
}
