// Everything in a database is sealed under one secret, so the database keeps a mark of it.
import { keyedHash } from "@/lib/core/crypto";
import { Store } from "@/lib/core/store";

const marks = new Store("settings");

/** Tells secrets apart, and gives nothing of them away. */
export function markOfSecret(): string {
  return keyedHash("mark").toString("hex").slice(0, 16);
}

export async function storedMark(): Promise<unknown> {
  return marks.get("secret");
}

/** A secret that was generated, and not given, may never take another's place. */
export async function claimDatabase(generated: boolean): Promise<void> {
  const stored = await storedMark();
  if (stored === markOfSecret()) return;
  if (stored && generated) {
    throw new Error(
      "This database was set up with another secret, which its keys and valves are encrypted with. " +
        'Set AUTH_SECRET to it. If it was generated, it is in the file "secret" in the first data folder.',
    );
  }
  await marks.set("secret", markOfSecret());
}
