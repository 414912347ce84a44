import type { ServerResponse } from "node:http";
import type { SluiceError } from "@/lib/core/errors";
import { errorBody } from "./error-response";

export function sendJson(response: ServerResponse, status: number, body: unknown): void {
  response
    .writeHead(status, { "content-type": "application/json", "cache-control": "no-store" })
    .end(JSON.stringify(body));
}

export function sendError(response: ServerResponse, error: SluiceError): void {
  sendJson(response, error.status, errorBody(error));
}

/** Aborted if the caller goes away before the response is complete. */
export function whileConnected(response: ServerResponse): AbortSignal {
  const connected = new AbortController();
  if (response.destroyed) connected.abort();
  response.on("close", () => response.writableEnded || connected.abort());
  return connected.signal;
}
