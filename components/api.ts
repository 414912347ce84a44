import type { ErrorDetails } from "@/lib/core/errors";
import { inUserLanguage } from "./server-text";

export class ApiError extends Error {
  constructor(
    message: string,
    readonly status = 0,
    readonly details: ErrorDetails & { code?: string } = {},
  ) {
    super(inUserLanguage(message));
    const fields = Object.entries(details.fields ?? {}).map(([name, text]) => [name, inUserLanguage(text)]);
    this.details = { ...details, fields: Object.fromEntries(fields) };
  }
}

/** Calls one of Sluice's routes: GET without a body, POST with one. A file is sent as it is. */
export async function api<T>(path: string, body?: unknown, method = body ? "POST" : "GET"): Promise<T> {
  const response = await fetch(path, {
    method,
    headers: body && !(body instanceof Blob) ? { "content-type": "application/json" } : {},
    body: body instanceof Blob ? body : JSON.stringify(body),
  }).catch(() => {
    throw new ApiError("Sluice could not be reached.");
  });
  const json = await response.json().catch(() => undefined);
  if (response.ok) return json as T;
  if (response.status === 401 || json?.error?.code === "account_pending") location.assign("/login");
  throw new ApiError(json?.detail ?? `Sluice answered ${response.status}.`, response.status, json?.error);
}

export function remove(path: string): Promise<unknown> {
  return api(path, undefined, "DELETE");
}

/** Has the browser save what is at this address. */
export function saveFrom(href: string, name = ""): void {
  Object.assign(document.createElement("a"), { href, download: name }).click();
}

export function functionPath(id: string, rest = ""): string {
  return `/api/v1/functions/id/${encodeURIComponent(id)}${rest}`;
}
