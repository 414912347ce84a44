import { ownerOfApiKey } from "./api-keys";
import { ownerOfSession, SESSION_COOKIE } from "./session";
import { findUser, type User } from "./users";

const COOKIE = new RegExp(`(?:^|;\\s*)${SESSION_COOKIE}=([^;]+)`);

/** The account behind a request's Bearer token or session cookie, as it is now. */
export async function authenticate(headers: Headers): Promise<User | undefined> {
  const bearer = /^bearer +(.*)$/i.exec(headers.get("authorization") ?? "")?.[1];
  const token = bearer ?? COOKIE.exec(headers.get("cookie") ?? "")?.[1];
  if (!token) return undefined;
  const id = await (token.startsWith("sk-") ? ownerOfApiKey(token) : ownerOfSession(token));
  return id === undefined ? undefined : findUser(id);
}
