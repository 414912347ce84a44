import { isNotNull } from "drizzle-orm";
import { db } from "@/db/client";
import { connections, functions, toolServers, userValves } from "@/db/schema";
import { keyedHash, unseal } from "@/lib/core/crypto";

/** Tells secrets apart, and gives nothing of them away. */
export function markOfSecret(): string {
  return keyedHash("mark").toString("hex").slice(0, 16);
}

/** Throws if the database has encrypted values, and the secret opens none of them. */
export async function refuseOtherSecret(): Promise<void> {
  const sealed = await Promise.all([
    db().select({ text: connections.secrets }).from(connections),
    db().select({ text: toolServers.secrets }).from(toolServers),
    db().select({ text: functions.valves }).from(functions).where(isNotNull(functions.valves)),
    db().select({ text: userValves.valves }).from(userValves).limit(100),
  ]).then((tables) => tables.flat());
  if (!sealed.length || sealed.some(({ text }) => unseal(text ?? "") !== null)) return;
  throw new Error(
    "This database was set up with another secret, which its keys and valves are encrypted with. " +
      'Set AUTH_SECRET to it. If it was generated, it is in the file "secret" in the first data folder.',
  );
}
