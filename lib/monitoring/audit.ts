// Who changed what, as an admin. No entry has a value that was entered, so none can have a secret.
import { desc, lt } from "drizzle-orm";
import { db } from "@/db/client";
import { audit } from "@/db/schema";
import { listGroups } from "@/lib/auth/groups";
import { findUser, type User } from "@/lib/auth/users";
import { logFault } from "@/lib/core/errors";
import { epochSeconds, isObject, type JsonObject } from "@/lib/core/json";
import { log } from "@/lib/core/log";
import { allConnections } from "@/lib/providers/connections";
import { allToolServers } from "@/lib/tools/servers/records";
import { AUDIT_PER_PAGE, type AuditAction, type AuditEntry, actionOf } from "./audit-actions";

export async function addEntry(
  author: string,
  action: AuditAction,
  subject: string,
  detail = "",
): Promise<void> {
  await db().insert(audit).values({ author, action, subject, detail });
}

/** Runs an admin's request, and notes it if it has changed something. */
export async function audited(
  request: Request,
  admin: User,
  id: string,
  handle: () => unknown,
): Promise<unknown> {
  const { pathname } = new URL(request.url);
  const action = actionOf(request.method, pathname);
  if (!action) return handle();
  // These are small, and what is deleted has no name afterwards.
  const copy = action === "modelDeleted" || action === "userChanged" ? request.clone() : undefined;
  const name = await nameOf(action, id);
  const result = await handle();
  const given: JsonObject = (await copy?.json().catch(() => undefined)) ?? {};
  const made = isObject(result) && action !== "valvesChanged" ? result : {};
  const named = /^(function|model)/.test(action) ? made.id : (made.email ?? made.name);
  const subject = action === "other" ? `${request.method} ${pathname}` : (name ?? named ?? given.id ?? "");
  log("info", "audit", { action, subject, user: admin.id });
  await addEntry(admin.email, action, String(subject), detailOf(action, given, made)).catch(logFault);
  return result;
}

async function nameOf(action: AuditAction, id: string): Promise<string | undefined> {
  if (!id) return undefined;
  if (action.startsWith("user")) return (await findUser(id))?.email;
  const list = { group: listGroups, connection: allConnections, server: allToolServers }[
    /^[a-z]+/.exec(action)?.[0] ?? ""
  ];
  return (await list?.())?.find((one) => one.id === id)?.name ?? id;
}

function detailOf(action: AuditAction, given: JsonObject, made: JsonObject): string {
  if (action === "functionSwitched" || action === "modelSwitched") return made.is_active ? "on" : "off";
  if (action === "functionGlobal") return made.is_global ? "on" : "off";
  if (action === "userAdded" || action === "userChanged")
    return [made.role, given.password && "password"].filter(Boolean).join(" ");
  return "";
}

/** Newest first. */
export async function listAudit(before: number | undefined): Promise<AuditEntry[]> {
  const rows = await db()
    .select()
    .from(audit)
    .where(before ? lt(audit.id, before) : undefined)
    .orderBy(desc(audit.id))
    .limit(AUDIT_PER_PAGE);
  return rows.map(({ createdAt, action, ...row }) => ({
    ...row,
    action: action as AuditAction,
    created_at: epochSeconds(createdAt),
  }));
}
