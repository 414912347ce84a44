import { randomBytes } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";

export const NONCE_HEADER = "x-sluice-nonce";

/** Files and the sandbox have policies of their own. */
const NOT_A_PAGE = /^\/(api\/|v1\/|_next\/static\/|sandbox(\?|$))/;

/** Gives a page its Content-Security-Policy. Next reads the nonce for its scripts from the request's copy. */
export function setContentPolicy(request: IncomingMessage, response: ServerResponse, dev: boolean): void {
  response.setHeader("x-content-type-options", "nosniff");
  if (NOT_A_PAGE.test(request.url ?? "")) return;
  const nonce = randomBytes(16).toString("base64");
  const policy = [
    "default-src 'self'",
    `script-src 'nonce-${nonce}' 'strict-dynamic'${dev ? " 'unsafe-eval'" : ""}`,
    "style-src 'self' 'unsafe-inline'",
    "font-src 'self' data:",
    // For an admin's icons and embeds, and for the images that a user clicks to load.
    "img-src 'self' data: blob: http: https:",
    "frame-src 'self' http: https:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join("; ");
  request.headers[NONCE_HEADER] = nonce;
  request.headers["content-security-policy"] = policy;
  response.setHeader("content-security-policy", policy).setHeader("referrer-policy", "same-origin");
}
