import { authenticate, tokenIn } from "@/lib/auth/authenticate";
import type { User } from "@/lib/auth/users";
import { SluiceError, toSluiceError } from "@/lib/core/errors";
import type { Reader } from "@/lib/files/access";
import { callerWithToken } from "@/lib/hosts/turns";
import { audited } from "@/lib/monitoring/audit";
import { errorResponse } from "./error-response";
import type { Incoming } from "./incoming";

/**
 * Who may call a route. `account` includes those that wait for approval, and `caller` a function that
 * acts for a user with its turn's token.
 */
type Access = "public" | "account" | "caller" | "user" | "admin";

interface Call<A extends Access> {
  request: Request;
  user: A extends "public" ? undefined : User;
  /** The user, with what a function's token lets them read. */
  reader: A extends "public" ? undefined : Reader;
  /** The route's `[id]` segment. */
  id: string;
}

export type Handler = (
  request: Request,
  context: { params: Promise<Record<string, unknown>> },
) => Promise<Response>;

/** Gives a route its access check and its error format. What `handle` returns is sent as JSON. */
export function route<A extends Access>(access: A, handle: (call: Call<A>) => unknown): Handler {
  return async (request, context) => {
    try {
      const user = access === "public" ? refuseOtherOrigins(request) : await admit(request, access);
      const id = String((await context.params)?.id ?? "");
      const reader = user && { ...callerWithToken(tokenIn(request.headers)), user };
      const run = (): unknown => handle({ request, user, id, reader } as Call<A>);
      const result = await (user && access === "admin" ? audited(request, user, id, run) : run());
      if (result instanceof Response) return result;
      return Response.json(result ?? null, { headers: { "cache-control": "no-store" } });
    } catch (error) {
      return errorResponse(toSluiceError(error));
    }
  };
}

/** The user behind a request, if they have this access. */
export async function admit(request: Incoming, access: Access): Promise<User> {
  refuseOtherOrigins(request);
  const user = await authenticate(request.headers, { turnTokens: access === "caller" });
  if (!user)
    throw new SluiceError(401, "unauthorized", "Sign in, or send a valid API key as a Bearer token.");
  if (access !== "account" && user.role === "pending") {
    throw new SluiceError(403, "account_pending", "This account is waiting for an admin's approval.");
  }
  if (access === "admin" && user.role !== "admin") {
    throw new SluiceError(403, "forbidden", "Only admins may do this.");
  }
  return user;
}

/** A page on another site can make a browser send cookies, but not a Bearer token. */
function refuseOtherOrigins({ method, headers }: Incoming): void {
  if (method === "GET" || /^bearer /i.test(headers.get("authorization") ?? "")) return;
  const site = headers.get("sec-fetch-site");
  const origin = headers.get("origin");
  const host = headers.get("x-forwarded-host") ?? headers.get("host");
  const own = site ? site === "same-origin" || site === "none" : !origin || origin.endsWith(`://${host}`);
  if (!own) throw new SluiceError(403, "cross_origin", "Requests from another site are refused.");
}
