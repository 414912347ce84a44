import { callerWithToken } from "@/lib/hosts/turns";
import { ownerOfApiKey } from "./api-keys";
import { ownerOfSession, SESSION_COOKIE } from "./session";
import { findUser, type User } from "./users";

const COOKIE = new RegExp(`(?:^|;\\s*)${SESSION_COOKIE}=([^;]+)`);

export function tokenIn(headers: Headers): string {
  const bearer = /^bearer +(.*)$/i.exec(headers.get("authorization") ?? "")?.[1];
  return bearer ?? COOKIE.exec(headers.get("cookie") ?? "")?.[1] ?? "";
}

/** The account behind a request's Bearer token or session cookie, as it is now. */
export async function authenticate(headers: Headers, { turnTokens = false } = {}): Promise<User | undefined> {
  const token = tokenIn(headers);
  if (!token) return undefined;
  const id =
    (turnTokens ? callerWithToken(token)?.userId : undefined) ??
    (await (token.startsWith("sk-") ? ownerOfApiKey(token) : ownerOfSession(token)));
  return id === undefined ? undefined : findUser(id);
}
