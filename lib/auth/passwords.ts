import { randomBytes, scrypt, timingSafeEqual } from "node:crypto";

// One of the equivalent scrypt settings that OWASP lists; it takes 32 MB.
const COST = { N: 2 ** 15, r: 8, p: 3, maxmem: 64 * 1024 * 1024 };

function derive(password: string, salt: Buffer): Promise<Buffer> {
  return new Promise((resolve, reject) =>
    scrypt(password.normalize("NFKC"), salt, 32, COST, (error, key) =>
      error ? reject(error) : resolve(key),
    ),
  );
}

export async function hashPassword(password: string): Promise<string> {
  const salt = randomBytes(16);
  return ["scrypt", salt.toString("base64url"), (await derive(password, salt)).toString("base64url")].join(
    ".",
  );
}

/** Takes as long without a hash as with one, so that timing does not tell which accounts exist. */
export async function verifyPassword(password: string, hash: string | undefined): Promise<boolean> {
  const [, salt = "", expected] = hash?.split(".") ?? [];
  const key = await derive(password, Buffer.from(salt, "base64url"));
  return expected !== undefined && timingSafeEqual(key, Buffer.from(expected, "base64url"));
}
