import { LRUCache } from "lru-cache";
import { keyedHash } from "@/lib/core/crypto";
import { catchUp, share } from "@/lib/core/peers";
import { singleton } from "@/lib/core/singleton";

// Clients of Open WebUI follow a completion with /api/chat/completed. This keeps outlets from running twice.
const delivered = singleton(
  "delivered",
  () => new LRUCache<string, string[]>({ max: 200_000, ttl: 10 * 60_000 }),
);

const tell = share<[string, string[]], never>("delivered", { receive: (entry) => delivered.set(...entry) });

function key(userId: string, text: string): string {
  return keyedHash(`reply ${userId}`, text.trim()).toString("base64");
}

export function noteDelivered(userId: string, text: string, outlets: string[]): Promise<void> | undefined {
  if (!outlets.length) return undefined;
  const entry: [string, string[]] = [key(userId, text), outlets];
  delivered.set(...entry);
  tell(entry);
  return catchUp();
}

/** The filters through whose outlets this user received this text in the last ten minutes. */
export async function outletsThatSaw(userId: string, text: string): Promise<string[]> {
  await catchUp();
  return delivered.get(key(userId, text)) ?? [];
}
