import { db } from "@/db/client";
import { users } from "@/db/schema";
import { keyedHash } from "@/lib/core/crypto";
import { SluiceError } from "@/lib/core/errors";
import { settings } from "@/lib/core/settings";

export async function needsAdmin(): Promise<boolean> {
  return (await db().select({ id: users.id }).from(users).limit(1)).length === 0;
}

export function isLoopback(host: string): boolean {
  return /^(localhost|(::ffff:)?127(\.\d+){3}|::1|\[::1\])(:\d+)?$/i.test(host);
}

/** The first account can run code on the server, so only someone at this machine gets it freely. */
export function needsSetupCode(headers: Headers): boolean {
  const route = ["host", "x-forwarded-host", "x-forwarded-for"].flatMap((name) => headers.get(name) ?? []);
  return ![settings().HOST, ...route].every(isLoopback);
}

/** Valid only while there is no account. */
export function setupCode(): string {
  return keyedHash("setup").toString("hex", 0, 8);
}

export function checkSetupCode(headers: Headers, code: string | undefined): void {
  if (!needsSetupCode(headers) || code?.trim().toLowerCase() === setupCode()) return;
  const message = "Creating the admin account takes the setup code that Sluice printed when it started.";
  throw new SluiceError(403, "setup_code", message, { fields: { setup_code: message } });
}
