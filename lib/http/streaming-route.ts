// The routes that stream are Next's API routes, under pages/. Those get Node's own response, where the
// handlers under app/ would send each chunk through a web stream.
import type { ServerResponse } from "node:http";
import type { NextApiHandler } from "next";
import type { User } from "@/lib/auth/users";
import { notFound, toSluiceError } from "@/lib/core/errors";
import type { Incoming } from "./incoming";
import { sendError } from "./respond";
import { admit } from "./route";

interface Call {
  request: Incoming;
  response: ServerResponse;
  user: User;
  id: string;
}

/** As `route`, for a handler that writes its own response. */
export function streamingRoute(
  method: "GET" | "POST",
  access: "caller" | "user",
  handle: (call: Call) => Promise<void>,
): NextApiHandler {
  return async (message, response) => {
    try {
      if (message.method !== method) throw notFound("The route");
      const headers = new Headers(message.headers as Record<string, string>);
      // A body that is refused half read must leave the connection able to carry the refusal.
      const body = message.iterator({ destroyOnReturn: false });
      const request = { method, url: `http://localhost${message.url}`, headers, body };
      await handle({ request, response, user: await admit(request, access), id: String(message.query.id) });
    } catch (error) {
      message.resume();
      if (response.headersSent) response.destroy();
      else if (!response.destroyed) sendError(response, toSluiceError(error));
    }
  };
}
