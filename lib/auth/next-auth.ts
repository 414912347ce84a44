import NextAuth, { CredentialsSignin } from "next-auth";
import Credentials from "next-auth/providers/credentials";
import { logFault, toSluiceError } from "@/lib/core/errors";
import { settings } from "@/lib/core/settings";
import { parse } from "@/lib/http/parse";
import { isSecure, peerAddress } from "@/lib/http/peer";
import { SESSION_COOKIE, SESSION_SECONDS } from "./session";
import { signIn, signInForm } from "./sign-in";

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

export const { handlers } = NextAuth((request) => {
  const headers = request?.headers ?? new Headers();
  const secure = isSecure(headers);
  const origin = `${secure ? "https" : "http"}://${headers.get("x-forwarded-host") ?? headers.get("host")}`;
  return {
    secret: settings().AUTH_SECRET,
    trustHost: true,
    providers: [credentials],
    session: { strategy: "jwt", maxAge: SESSION_SECONDS },
    useSecureCookies: secure,
    cookies: { sessionToken: { name: SESSION_COOKIE } },
    pages: { signIn: "/login", error: "/login" },
    callbacks: {
      // Next reports every loopback address as localhost, where the browser has none of these cookies.
      redirect: ({ url }) => {
        const { pathname, search } = new URL(url, origin);
        return origin + pathname + search;
      },
    },
    logger: { error: (error) => void (error instanceof CredentialsSignin || logFault(error)) },
  };
});
