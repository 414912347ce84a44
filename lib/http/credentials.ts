// The address, key and headers of a server that an admin has named.
import { z } from "zod";
import { unseal } from "@/lib/core/crypto";
import { MASK } from "@/lib/core/mask";

export interface Secrets {
  key: string;
  headers: Record<string, string>;
}

export const address = z
  .string()
  .trim()
  .pipe(z.url({ protocol: /^https?$/, error: "Enter an address that starts with http:// or https://." }))
  .refine(
    (url) => !/^\w+:\/\/[^/]*@/.test(url),
    "Put credentials in the key or a header, not in the address.",
  );

const headerValue = z
  .string()
  .trim()
  .refine((value) => value === MASK || /^[\t\x20-\x7e]*$/.test(value), "Use plain ASCII on one line.");

export const secretFields = {
  key: headerValue.default(""),
  headers: z.record(z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/), headerValue).default({}),
};

export function openSecrets(sealed: string): Secrets & { unreadable?: boolean } {
  return unseal<Secrets>(sealed) ?? { key: "", headers: {}, unreadable: true };
}

export function maskSecrets<T extends Secrets>(server: T): T {
  const headers = Object.fromEntries(Object.keys(server.headers).map((name) => [name, MASK]));
  return { ...server, key: server.key && MASK, headers };
}

/** Puts the stored secrets where a form has masks. */
export function unmask<T extends Secrets>(form: T, stored: Secrets | undefined): T {
  const keep = (value: string, old: string | undefined): string => (value === MASK ? (old ?? "") : value);
  const headers = Object.entries(form.headers).map(([name, value]) => [
    name,
    keep(value, stored?.headers[name]),
  ]);
  return { ...form, key: keep(form.key, stored?.key), headers: Object.fromEntries(headers) };
}

export function authHeaders({ key, headers }: Secrets): Record<string, string> {
  const custom = Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]);
  return { ...(key && { authorization: `Bearer ${key}` }), ...Object.fromEntries(custom) };
}

/** Servers quote keys in their errors. */
export function hideSecrets({ key, headers }: Secrets, text: string): string {
  const secrets = [key, ...Object.values(headers)].filter((secret) => secret.length >= 8);
  return secrets.reduce((all, secret) => all.replaceAll(secret, "[hidden]"), text);
}
