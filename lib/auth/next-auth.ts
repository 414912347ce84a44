import type { NextRequest } from "next/server";
import NextAuth, { CredentialsSignin } from "next-auth";
import Credentials from "next-auth/providers/credentials";
import { logFault, toSluiceError } from "@/lib/core/errors";
import { parse } from "@/lib/core/parse";
import { settings } from "@/lib/core/settings";
import { readBytes } from "@/lib/http/parse";
import { isSecure, peerAddress } from "@/lib/http/peer";
import { claimsOf, SESSION_COOKIE, SESSION_SECONDS } from "./session";
import { signIn, signInForm } from "./sign-in";
import { accountFor, oidcProviders } from "./single-sign-on";

const credentials = Credentials({
  credentials: { email: {}, password: {} },
  async authorize(form, request) {
    try {
      return { id: (await signIn(parse(signInForm, form), peerAddress(request))).id };
    } catch (error) {
      throw Object.assign(new CredentialsSignin(), { code: toSluiceError(error).code });
    }
  },
});

const { handlers } = NextAuth((request) => ({
  secret: settings().AUTH_SECRET,
  trustHost: true,
  providers: [credentials, ...oidcProviders()],
  session: { strategy: "jwt", maxAge: SESSION_SECONDS },
  useSecureCookies: isSecure(request?.headers ?? new Headers()),
  cookies: { sessionToken: { name: SESSION_COOKIE } },
  pages: { signIn: "/login", error: "/login" },
  callbacks: {
    async signIn({ user, account, profile }) {
      if (account?.type !== "oidc") return true;
      const found = await accountFor(profile);
      if (typeof found === "string") return `/login?error=${found}`;
      user.id = found.id;
      return true;
    },
    jwt: ({ token, user }) => (user?.id ? claimsOf(user.id) : token),
  },
  logger: { error: (error) => void (error instanceof CredentialsSignin || logFault(error)) },
}));

/** Next reports every loopback address as localhost, so next-auth is told the one that the browser used. */
export async function handleAuth(request: Request): Promise<Response> {
  const { method, headers } = request;
  const { pathname, search } = new URL(request.url);
  const origin = `${isSecure(headers) ? "https" : "http"}://${headers.get("x-forwarded-host") ?? headers.get("host")}`;
  const body = method === "POST" ? new Uint8Array(await readBytes(request)) : undefined;
  return handlers.POST(new Request(origin + pathname + search, { method, headers, body }) as NextRequest);
}
