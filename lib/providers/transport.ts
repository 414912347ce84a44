import { Agent, type Dispatcher, EnvHttpProxyAgent } from "undici";
import { isLoopback } from "@/lib/auth/setup";
import { messageOf, SluiceError } from "@/lib/core/errors";
import { isObject, tryParse } from "@/lib/core/json";
import { singleton } from "@/lib/core/singleton";
import { authHeaders, hideSecrets } from "@/lib/http/credentials";
import type { Connection } from "./connections";

const options = { connect: { timeout: 10_000 } };
const agents = singleton("provider-agents", () => ({
  direct: new Agent(options),
  proxied: new EnvHttpProxyAgent(options),
}));

/** Remote servers are reached through `HTTPS_PROXY`, if that is set. */
export function agentFor(url: URL, local = false): Dispatcher {
  return local || isLoopback(url.host) ? agents.direct : agents.proxied;
}

/** Where and how to call one of a connection's paths. */
export function endpoint(
  connection: Connection,
  path: string,
): { agent: Dispatcher; origin: string; path: string; headers: Record<string, string> } {
  if (connection.unreadable) {
    throw providerError(connection, "has a key that cannot be decrypted. An admin must enter it again.");
  }
  const url = new URL(connection.url);
  const headers: Record<string, string> = { "content-type": "application/json", ...authHeaders(connection) };
  // Anthropic takes a Bearer token for chats, but not for its list of models.
  if (headers["anthropic-version"] && connection.key) headers["x-api-key"] ??= connection.key;
  return {
    agent: agentFor(url, connection.local),
    origin: url.origin,
    path: url.pathname.replace(/\/$/, "") + path + url.search,
    headers,
  };
}

/** The JSON that one of a connection's paths answers with, or undefined. With `body`, the call is a POST. */
export async function callJson(
  connection: Connection,
  path: string,
  signal: AbortSignal,
  body?: object,
): Promise<unknown> {
  const { agent, ...target } = endpoint(connection, path);
  try {
    const method = body ? "POST" : "GET";
    const answer = await agent.request({ ...target, method, body: JSON.stringify(body), signal });
    const text = await answer.body.text();
    if (answer.statusCode !== 200) throw statusError(connection, answer.statusCode, text);
    return tryParse(text);
  } catch (error) {
    throw networkError(connection, signal.aborted ? new Error("it did not answer in time") : error);
  }
}

/** `what` continues a sentence about the connection. */
export function providerError(
  connection: Connection,
  what: string,
  status = 502,
  code = "provider_error",
): SluiceError {
  const text = hideSecrets(connection, what);
  return new SluiceError(status, code, `The connection "${connection.name}" ${text.slice(0, 2000)}`);
}

/** The message of an error object in any of the forms that servers use, or undefined if it is not one. */
export function errorMessageIn(json: unknown): string | undefined {
  const body = Array.isArray(json) ? json[0] : json;
  if (!isObject(body)) return undefined;
  const error = body.object === "error" ? body : body.error || (isObject(body.x_groq) && body.x_groq.error);
  if (!error) return undefined;
  // The failed text is the model's, and no filter has seen it.
  if (isObject(error) && error.code === "tool_use_failed")
    return "The model made a tool call that is not well formed.";
  const message = isObject(error) ? (error.message ?? error.detail ?? error) : error;
  return typeof message === "string" ? message : JSON.stringify(message);
}

/** Groq's code for a tool call that its model got wrong is kept, because that round can be tried again. */
export function errorCodeIn(json: unknown): string | undefined {
  const error = isObject(json) && (json.error ?? (isObject(json.x_groq) && json.x_groq.error));
  return isObject(error) && error.code === "tool_use_failed" ? error.code : undefined;
}

/** Statuses that the caller can act on. Any other, such as a refused key, is the gateway's trouble. */
const PASSED_ON = [400, 404, 413, 422, 429];

export function statusError(connection: Connection, status: number, body: string): SluiceError {
  const json = tryParse(body);
  const plain = body.trimStart().startsWith("<") ? "" : body.trim();
  const message = errorMessageIn(json) ?? errorMessageIn({ error: json }) ?? plain;
  const what = `answered ${status}${message ? `: ${message}` : "."}`;
  return providerError(connection, what, PASSED_ON.includes(status) ? status : 502, errorCodeIn(json));
}

const CAUSES: Record<string, string> = {
  ECONNREFUSED: "nothing is listening at its address",
  ENOTFOUND: "its host name was not found",
  EAI_AGAIN: "its host name could not be looked up",
  UND_ERR_CONNECT_TIMEOUT: "connecting took too long",
  UND_ERR_SOCKET: "it hung up",
  ECONNRESET: "it hung up",
};

export function networkCause(error: unknown): string | undefined {
  return CAUSES[(error as NodeJS.ErrnoException | undefined)?.code ?? ""];
}

export function networkError(connection: Connection, error: unknown): SluiceError {
  if (error instanceof SluiceError) return error;
  const { code = "" } = error as NodeJS.ErrnoException;
  const cause = networkCause(error) ?? (messageOf(error) || code);
  return providerError(connection, `could not be reached: ${cause}.`, 502, "provider_unreachable");
}
