import { randomUUID } from "node:crypto";
import { eq } from "drizzle-orm";
import { z } from "zod";
import { db } from "@/db/client";
import { connections } from "@/db/schema";
import { cached, changed } from "@/lib/core/cache";
import { seal, unseal } from "@/lib/core/crypto";
import { badRequest, notFound } from "@/lib/core/errors";
import { MASK } from "@/lib/core/mask";
import { settings } from "@/lib/core/settings";

const headerValue = z
  .string()
  .trim()
  .refine((value) => value === MASK || /^[\t\x20-\x7e]*$/.test(value), "Use plain ASCII on one line.");

export const connectionForm = z.object({
  name: z.string().trim().min(1, "Enter a name.").max(100),
  url: z
    .string()
    .trim()
    .pipe(z.url({ protocol: /^https?$/, error: "Enter an address that starts with http:// or https://." }))
    .refine(
      (url) => !/^\w+:\/\/[^/]*@/.test(url),
      "Put credentials in the key or a header, not in the address.",
    )
    // People paste the address of the endpoint as often as that of the API.
    .transform((url) => url.replace(/(\/chat\/completions|\/models)?\/*(?=$|\?)/, "")),
  key: headerValue.default(""),
  headers: z.record(z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/), headerValue).default({}),
  local: z.boolean().default(false),
  enabled: z.boolean().default(true),
  /** Put before each model's id, with a dot, to tell apart servers that offer the same model. */
  prefix: z.string().trim().max(50).default(""),
  /** Offered in place of the server's own list. */
  model_ids: z.array(z.string().trim().min(1)).default([]),
  /** Seconds that the server may stay silent. */
  timeout: z.number().positive().max(3600).default(300),
  /** Whether the server accepts `stream_options`. */
  stream_options: z.boolean().default(true),
});

export type ConnectionForm = z.infer<typeof connectionForm>;
type Secrets = Pick<ConnectionForm, "key" | "headers">;

export interface Connection extends ConnectionForm {
  id: string;
  /** Its key and headers could not be decrypted. */
  unreadable?: boolean;
}

/** The id of the connection that `OPENAI_API_BASE_URL` sets. */
export const FROM_ENVIRONMENT = "environment";

/** Oldest first. Where two offer the same model, the older one serves it. */
export function allConnections(): Promise<Connection[]> {
  return cached("connections", "all", async () => {
    const rows = await db().select().from(connections).orderBy(connections.createdAt);
    const stored = rows.map((row) => ({
      id: row.id,
      ...(row.settings as Omit<ConnectionForm, keyof Secrets>),
      ...(unseal<Secrets>(row.secrets) ?? { key: "", headers: {}, unreadable: true }),
    }));
    const { OPENAI_API_BASE_URL: url, OPENAI_API_KEY: key } = settings();
    if (!url) return stored;
    return [
      { id: FROM_ENVIRONMENT, ...connectionForm.parse({ name: new URL(url).host, url, key }) },
      ...stored,
    ];
  });
}

export async function getConnection(id: string): Promise<Connection> {
  const found = (await allConnections()).find((connection) => connection.id === id);
  if (!found) throw notFound("The connection");
  return found;
}

export function maskSecrets(connection: Connection): Connection {
  const headers = Object.fromEntries(Object.keys(connection.headers).map((name) => [name, MASK]));
  return { ...connection, key: connection.key && MASK, headers };
}

/** Puts the stored secrets of connection `id` where the form has masks. */
export async function unmask(form: ConnectionForm, id: string | undefined): Promise<ConnectionForm> {
  const stored = id ? await getConnection(id) : undefined;
  const keep = (value: string, old: string | undefined): string => (value === MASK ? (old ?? "") : value);
  const headers = Object.entries(form.headers).map(([name, value]) => [
    name,
    keep(value, stored?.headers[name]),
  ]);
  return { ...form, key: keep(form.key, stored?.key), headers: Object.fromEntries(headers) };
}

export async function saveConnection(form: ConnectionForm, existingId?: string): Promise<Connection> {
  refuseEnvironment(existingId);
  const { key, headers, ...rest } = await unmask(form, existingId);
  const id = existingId ?? randomUUID();
  const set = { settings: rest, secrets: seal({ key, headers }) };
  await db()
    .insert(connections)
    .values({ id, ...set })
    .onConflictDoUpdate({ target: connections.id, set });
  await changed("connections");
  return getConnection(id);
}

export async function deleteConnection(id: string): Promise<void> {
  refuseEnvironment(id);
  await getConnection(id);
  await db().delete(connections).where(eq(connections.id, id));
  await changed("connections");
}

function refuseEnvironment(id: string | undefined): void {
  if (id === FROM_ENVIRONMENT)
    throw badRequest("This connection is set by OPENAI_API_BASE_URL. Change it there.");
}
