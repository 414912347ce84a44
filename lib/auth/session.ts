import { LRUCache } from "lru-cache";
import { decode, encode } from "next-auth/jwt";
import { epochSeconds } from "@/lib/core/json";
import { settings } from "@/lib/core/settings";
import { singleton } from "@/lib/core/singleton";
import { isSecure } from "@/lib/http/peer";
import { findAccount, type User } from "./users";

/** next-auth's session cookie has Open WebUI's name, so one token serves as cookie and as Bearer. */
export const SESSION_COOKIE = "token";
export const SESSION_SECONDS = 30 * 24 * 60 * 60;

const keys = (): { secret: string; salt: string } => ({
  secret: settings().AUTH_SECRET,
  salt: SESSION_COOKIE,
});
const decoded = singleton(
  "sessions",
  () => new LRUCache<string, { sub: string; exp: number; version: unknown }>({ max: 10_000 }),
);

/** A token names its account and nothing about it: the role is looked up for each request. */
export async function ownerOfSession(token: string): Promise<string | undefined> {
  let session = decoded.get(token);
  if (!session) {
    const { sub, exp, version } = (await decode({ token, ...keys() }).catch(() => null)) ?? {};
    if (!sub || !exp) return undefined;
    session = { sub, exp, version };
    decoded.set(token, session);
  }
  const current = session.version === (await findAccount(session.sub))?.sessionVersion;
  return current && session.exp > epochSeconds() ? session.sub : undefined;
}

export async function claimsOf(userId: string): Promise<{ sub: string; version: number | undefined }> {
  return { sub: userId, version: (await findAccount(userId))?.sessionVersion };
}

export interface Session extends User {
  token: string;
  token_type: "Bearer";
  expires_at: number;
  has_password: boolean;
  permissions: Record<string, never>;
}

export async function createSession(user: User): Promise<Session> {
  const token = await encode({ token: await claimsOf(user.id), maxAge: SESSION_SECONDS, ...keys() });
  return {
    token,
    token_type: "Bearer",
    expires_at: epochSeconds() + SESSION_SECONDS,
    ...user,
    has_password: (await findAccount(user.id))?.hasPassword ?? false,
    permissions: {},
  };
}

/** Answers with `body` and sets the session cookie, or clears it when there is no token. */
export function withSessionCookie(request: Request, body: object, token?: string): Response {
  const secure = isSecure(request.headers) ? "; Secure" : "";
  const age = token ? SESSION_SECONDS : 0;
  const cookie = `${SESSION_COOKIE}=${token ?? ""}; Path=/; Max-Age=${age}; HttpOnly; SameSite=Lax${secure}`;
  return Response.json(body, { headers: { "set-cookie": cookie, "cache-control": "no-store" } });
}
