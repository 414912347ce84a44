import { createCipheriv, createDecipheriv, createHmac, randomBytes } from "node:crypto";
import { settings } from "./settings";

/** A hash that only a holder of `AUTH_SECRET` can compute. Each purpose gives unrelated values. */
export function keyedHash(purpose: string, text = ""): Buffer {
  return createHmac("sha256", settings().AUTH_SECRET).update(`${purpose}\0`).update(text).digest();
}

/** Encrypts a JSON value for storage, as `v1.<iv>.<ciphertext>.<tag>` (AES-256-GCM, base64url). */
export function seal(value: unknown): string {
  const iv = randomBytes(12);
  const cipher = createCipheriv("aes-256-gcm", keyedHash("storage"), iv);
  const data = Buffer.concat([cipher.update(JSON.stringify(value)), cipher.final()]);
  return ["v1", ...[iv, data, cipher.getAuthTag()].map((part) => part.toString("base64url"))].join(".");
}

/** The sealed value, or `null` if it is damaged or was sealed under another secret. */
export function unseal<T>(sealed: string): T | null {
  try {
    const [, iv, data, tag] = sealed.split(".").map((part) => Buffer.from(part, "base64url"));
    if (!iv || !data || !tag) return null;
    const decipher = createDecipheriv("aes-256-gcm", keyedHash("storage"), iv).setAuthTag(tag);
    return JSON.parse(Buffer.concat([decipher.update(data), decipher.final()]).toString()) as T;
  } catch {
    return null;
  }
}
