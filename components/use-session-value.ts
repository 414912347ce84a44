import { useMemo, useSyncExternalStore } from "react";
import { tryParse } from "@/lib/core/json";

const OWNER = "sluice:owner";

const listeners = new Set<() => void>();
/** Values that the browser would not store, such as a very long draft. They last until a reload. */
const overflow = new Map<string, string>();

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function setSessionValue(key: string, value: unknown): void {
  overflow.delete(key);
  sessionStorage.removeItem(key);
  try {
    if (value !== undefined) sessionStorage.setItem(key, JSON.stringify(value));
  } catch {
    overflow.set(key, JSON.stringify(value));
  }
  for (const listener of listeners) listener();
}

/** A JSON value in `sessionStorage`, which lasts as long as the tab and never reaches the server. */
export function useSessionValue<T>(key: string): T | undefined {
  const text = useSyncExternalStore(
    subscribe,
    () => overflow.get(key) ?? sessionStorage.getItem(key),
    () => null,
  );
  return useMemo(() => (text === null ? undefined : (tryParse(text) as T)), [text]);
}

export function readSessionValue<T>(key: string): T | undefined {
  return tryParse(overflow.get(key) ?? sessionStorage.getItem(key) ?? "") as T | undefined;
}

export function moveSessionValue(from: string, to: string): void {
  setSessionValue(to, readSessionValue(from));
  setSessionValue(from, undefined);
}

/** Drafts outlast a session that has expired, but only for the person who wrote them. */
export function claimSessionValues(userId: string): void {
  if (typeof sessionStorage === "undefined" || sessionStorage.getItem(OWNER) === userId) return;
  sessionStorage.clear();
  sessionStorage.setItem(OWNER, userId);
}
