import { randomUUID } from "node:crypto";
import { eq } from "drizzle-orm";
import { z } from "zod";
import { db } from "@/db/client";
import { connections } from "@/db/schema";
import { cached, changed } from "@/lib/core/cache";
import { seal } from "@/lib/core/crypto";
import { badRequest, notFound } from "@/lib/core/errors";
import { settings } from "@/lib/core/settings";
import { address, openSecrets, type Secrets, secretFields, unmask } from "@/lib/http/credentials";

export const connectionForm = z.object({
  name: z.string().trim().min(1, "Enter a name.").max(100),
  url: address
    // People paste the address of the endpoint as often as that of the API.
    .transform((url) => url.replace(/(\/chat\/completions|\/models)?\/*(?=$|\?)/, "")),
  ...secretFields,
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
  /** Whether the server wants its reasoning back with the results of tool calls. Others reject it. */
  replay_reasoning: z.boolean().default(false),
});

export type ConnectionForm = z.infer<typeof connectionForm>;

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
      ...openSecrets(row.secrets),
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

export async function saveConnection(form: ConnectionForm, existingId?: string): Promise<Connection> {
  refuseEnvironment(existingId);
  const { key, headers, ...rest } = unmask(form, existingId ? await getConnection(existingId) : undefined);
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
