// The routes that stream are served before Next sees them. Its router and web streams cost several
// times as much as a whole turn does.
import type { IncomingMessage, ServerResponse } from "node:http";
import { complete, completionForm } from "@/lib/api/completions";
import { followChat } from "@/lib/chats/follow";
import { toSluiceError } from "@/lib/core/errors";
import type { Incoming } from "@/lib/http/incoming";
import { readBody } from "@/lib/http/parse";
import { sendError } from "@/lib/http/respond";
import { admit } from "@/lib/http/route";

type Handler = (request: Incoming, response: ServerResponse, id: string) => Promise<void>;

const ROUTES: [RegExp, Handler][] = [
  [
    /^POST \/(?:api|v1)\/chat\/completions\/?(?:\?|$)/,
    async (request, response) =>
      complete(request, await admit(request, "caller"), await readBody(request, completionForm), response),
  ],
  [
    /^GET \/api\/v1\/chats\/([^/?]+)\/events(?:\?|$)/,
    async (request, response, id) => followChat((await admit(request, "user")).id, id, response),
  ],
];

/** Tells whether the request was for one of these routes. */
export function serveStreaming(message: IncomingMessage, response: ServerResponse): boolean {
  const { method = "", url } = message;
  for (const [pattern, handle] of ROUTES) {
    const match = pattern.exec(`${method} ${url}`);
    if (!match) continue;
    const headers = new Headers(message.headers as Record<string, string>);
    // A body that is refused half read must leave the connection able to carry the refusal.
    const body = message.iterator({ destroyOnReturn: false });
    handle({ method, url: `http://localhost${url}`, headers, body }, response, match[1] ?? "").catch(
      (error) => {
        message.resume();
        if (response.headersSent) response.destroy();
        else if (!response.destroyed) sendError(response, toSluiceError(error));
      },
    );
    return true;
  }
  return false;
}
