import { Agent, type Dispatcher, EnvHttpProxyAgent } from "undici";
import { isLoopback } from "@/lib/auth/setup";
import { messageOf, SluiceError } from "@/lib/core/errors";
import { isObject, tryParse } from "@/lib/core/json";
import { singleton } from "@/lib/core/singleton";
import type { Connection } from "./connections";

const options = { connect: { timeout: 10_000 } };
const agents = singleton("provider-agents", () => ({
  direct: new Agent(options),
  proxied: new EnvHttpProxyAgent(options),
}));

/** Where and how to call one of a connection's paths. Remote servers go through `HTTPS_PROXY`, if set. */
export function endpoint(
  connection: Connection,
  path: string,
): { agent: Dispatcher; origin: string; path: string; headers: Record<string, string> } {
  if (connection.unreadable) {
    throw providerError(connection, "has a key that cannot be decrypted. An admin must enter it again.");
  }
  const url = new URL(connection.url);
  const headers: Record<string, string> = { "content-type": "application/json" };
  if (connection.key) headers.authorization = `Bearer ${connection.key}`;
  for (const [name, value] of Object.entries(connection.headers)) headers[name.toLowerCase()] = value;
  // Anthropic takes a Bearer token for chats, but not for its list of models.
  if (headers["anthropic-version"] && connection.key) headers["x-api-key"] ??= connection.key;
  return {
    agent: connection.local || isLoopback(url.host) ? agents.direct : agents.proxied,
    origin: url.origin,
    path: url.pathname.replace(/\/$/, "") + path + url.search,
    headers,
  };
}

/** `what` continues a sentence about the connection. Servers quote keys in errors, so those are taken out. */
export function providerError(
  connection: Connection,
  what: string,
  status = 502,
  code = "provider_error",
): SluiceError {
  const secrets = [connection.key, ...Object.values(connection.headers)].filter(
    (secret) => secret.length >= 8,
  );
  const text = secrets.reduce((text, secret) => text.replaceAll(secret, "[hidden]"), what);
  return new SluiceError(status, code, `The connection "${connection.name}" ${text.slice(0, 2000)}`);
}

/** The message of an error object in any of the forms that servers use, or undefined if it is not one. */
export function errorMessageIn(json: unknown): string | undefined {
  const body = Array.isArray(json) ? json[0] : json;
  if (!isObject(body)) return undefined;
  const error = body.object === "error" ? body : body.error || (isObject(body.x_groq) && body.x_groq.error);
  if (!error) return undefined;
  const message = isObject(error) ? (error.message ?? error.detail ?? error) : error;
  return typeof message === "string" ? message : JSON.stringify(message);
}

/** Statuses that the caller can act on. Any other, such as a refused key, is the gateway's trouble. */
const PASSED_ON = [400, 404, 413, 422, 429];

export function statusError(connection: Connection, status: number, body: string): SluiceError {
  const json = tryParse(body);
  const plain = body.trimStart().startsWith("<") ? "" : body.trim();
  const message = errorMessageIn(json) ?? errorMessageIn({ error: json }) ?? plain;
  const what = `answered ${status}${message ? `: ${message}` : "."}`;
  return providerError(connection, what, PASSED_ON.includes(status) ? status : 502);
}

const CAUSES: Record<string, string> = {
  ECONNREFUSED: "nothing is listening at its address",
  ENOTFOUND: "its host name was not found",
  EAI_AGAIN: "its host name could not be looked up",
  UND_ERR_CONNECT_TIMEOUT: "connecting took too long",
  UND_ERR_SOCKET: "it hung up",
  ECONNRESET: "it hung up",
};

export function networkError(connection: Connection, error: unknown): SluiceError {
  if (error instanceof SluiceError) return error;
  const { code = "" } = error as NodeJS.ErrnoException;
  const cause = CAUSES[code] ?? (messageOf(error) || code);
  return providerError(connection, `could not be reached: ${cause}.`, 502, "provider_unreachable");
}
