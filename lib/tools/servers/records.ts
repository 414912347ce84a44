import { eq } from "drizzle-orm";
import { z } from "zod";
import { db } from "@/db/client";
import { toolServers } from "@/db/schema";
import { cached, changed } from "@/lib/core/cache";
import { seal } from "@/lib/core/crypto";
import { notFound, SluiceError } from "@/lib/core/errors";
import { address, openSecrets, type Secrets, secretFields, unmask } from "@/lib/http/credentials";
import { grant } from "@/lib/models/access";
import { detach } from "@/lib/models/records";

export const toolServerForm = z.object({
  id: z
    .string()
    .trim()
    .regex(/^[a-z][\w-]{0,29}$/i, "Use up to 30 letters, digits, _ and -, and start with a letter."),
  type: z.enum(["mcp", "openapi"]),
  name: z.string().trim().min(1, "Enter a name.").max(100),
  description: z.string().trim().max(1000).default(""),
  /** An MCP endpoint, or an OpenAPI document or the folder that has its `openapi.json`. */
  url: address,
  ...secretFields,
  enabled: z.boolean().default(true),
  /** Seconds for one call. */
  timeout: z.number().positive().max(3600).default(120),
  /** The tools that the user must allow each time. */
  approval: z.array(z.string()).default([]),
  access_grants: z.array(grant).nullable().default(null),
});

export type ToolServer = z.infer<typeof toolServerForm> & { unreadable?: boolean };

/** How `tool_ids` names a server. */
export function toolkitId({ id, type }: ToolServer): string {
  return type === "mcp" ? `server:mcp:${id}` : `server:${id}`;
}

export function allToolServers(): Promise<ToolServer[]> {
  return cached("connections", "tool servers", async () => {
    const rows = await db().select().from(toolServers).orderBy(toolServers.createdAt);
    return rows.map(({ settings, secrets }) => ({
      ...(settings as Omit<ToolServer, keyof Secrets>),
      ...openSecrets(secrets),
    }));
  });
}

export async function findToolServer(id: string): Promise<ToolServer | undefined> {
  return (await allToolServers()).find((server) => server.id === id);
}

async function getToolServer(id: string): Promise<ToolServer> {
  const server = await findToolServer(id);
  if (!server) throw notFound("The tool server");
  return server;
}

export async function createToolServer(form: ToolServer): Promise<ToolServer> {
  const message = `There is already a tool server with the id "${form.id}".`;
  if (await findToolServer(form.id))
    throw new SluiceError(400, "id_taken", message, { fields: { id: message } });
  return save(unmask(form, undefined));
}

/** Its id and type stay, because models refer to it by them. */
export async function updateToolServer(id: string, form: ToolServer): Promise<ToolServer> {
  const stored = await getToolServer(id);
  return save({ ...unmask(form, stored), id, type: stored.type });
}

async function save({ key, headers, ...settings }: ToolServer): Promise<ToolServer> {
  const set = { settings, secrets: seal({ key, headers }) };
  await db()
    .insert(toolServers)
    .values({ id: settings.id, ...set })
    .onConflictDoUpdate({ target: toolServers.id, set });
  await changed("connections");
  return getToolServer(settings.id);
}

export async function deleteToolServer(id: string): Promise<void> {
  const server = await getToolServer(id);
  await db().transaction(async (tx) => {
    await tx.delete(toolServers).where(eq(toolServers.id, id));
    await detach(tx, toolkitId(server));
  });
  await changed("connections", "models");
}
