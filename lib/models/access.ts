import { z } from "zod";
import type { User } from "@/lib/sdk/types";

export const grant = z.object({
  principal_type: z.enum(["user", "group"]),
  principal_id: z.string(),
  permission: z.enum(["read", "write"]),
});
export type Grant = z.infer<typeof grant>;

export const EVERYONE: Grant = { principal_type: "user", principal_id: "*", permission: "read" };

export function isOpenToAll(grants: Grant[]): boolean {
  return grants.some(({ principal_type, principal_id }) => principal_type === "user" && principal_id === "*");
}

/** A model without a record is open to all. */
export function canUse(user: User, record: { access_grants: Grant[] } | undefined): boolean {
  if (!record || user.role === "admin") return true;
  return isGranted(user, record.access_grants);
}

export function isGranted(user: User, grants: Grant[]): boolean {
  return grants.some(({ principal_type, principal_id }) =>
    principal_type === "user"
      ? ["*", user.id].includes(principal_id)
      : user.groups.some(({ id }) => id === principal_id),
  );
}
