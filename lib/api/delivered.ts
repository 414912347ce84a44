import { LRUCache } from "lru-cache";
import { keyedHash } from "@/lib/core/crypto";
import { singleton } from "@/lib/core/singleton";

// Clients of Open WebUI follow a completion with /api/chat/completed. This keeps outlets from running twice.
const delivered = singleton(
  "delivered",
  () => new LRUCache<string, string[]>({ max: 200_000, ttl: 10 * 60_000 }),
);

function key(userId: string, text: string): string {
  return keyedHash(`reply ${userId}`, text.trim()).toString("base64");
}

export function noteDelivered(userId: string, text: string, outlets: string[]): void {
  if (outlets.length) delivered.set(key(userId, text), outlets);
}

/** The filters through whose outlets this user received this text in the last ten minutes. */
export function outletsThatSaw(userId: string, text: string): string[] {
  return delivered.get(key(userId, text)) ?? [];
}
