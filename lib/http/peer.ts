/** Set by the server on every request. Unlike X-Forwarded-For, a client cannot choose it. */
export const PEER_HEADER = "x-sluice-peer";

export function peerAddress(request: Pick<Request, "headers">): string {
  return request.headers.get(PEER_HEADER) ?? "";
}

/** Whether the browser's own connection is HTTPS. Next fills the header in when no proxy did. */
export function isSecure(headers: Headers): boolean {
  return headers.get("x-forwarded-proto")?.startsWith("https") ?? false;
}
