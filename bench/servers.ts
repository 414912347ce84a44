// The servers that are measured. Each is started on the provider, and restarted once its filters are saved.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { CHAINS, type Chain } from "./chains";
import { type Child, start } from "./child";
import type { Endpoint } from "./load";

interface Running {
  child: Child;
  endpoint: Endpoint;
}

export type Starter = (provider: string) => Promise<Running>;

const NODE = process.execPath;

const scratch = mkdtempSync(join(tmpdir(), "sluice-bench-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

function scratchFolder(): string {
  return mkdtempSync(join(scratch, "data-"));
}

export interface Api {
  token: string;
  post<T>(path: string, body: object): Promise<T>;
  get(path: string): Promise<Response>;
  send(path: string, json: string): Promise<Response>;
}

/** Makes the first account. Sluice and Open WebUI have the same routes for this. */
export async function signUp(url: string): Promise<Api> {
  async function call(path: string, body?: object | string): Promise<Response> {
    const form = body instanceof FormData;
    const headers = {
      authorization: `Bearer ${api.token}`,
      ...(!form && { "content-type": "application/json" }),
    };
    const response = await fetch(url + path, {
      method: body ? "POST" : "GET",
      headers,
      body: form || typeof body === "string" ? body : JSON.stringify(body),
    });
    if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
    return response;
  }
  const api: Api = {
    token: "",
    get: call,
    send: call,
    post: async (path, body) => (await call(path, body)).json(),
  };
  const account = { name: "Bench", email: "bench@example.com", password: "benchmark" };
  api.token = (await api.post<Api>("/api/v1/auths/signup", account)).token;
  return api;
}

export async function addFunction(
  { post }: Api,
  id: string,
  content: string,
  toggles: string[],
): Promise<void> {
  await post("/api/v1/functions/create", { id, name: id, content, meta: {} });
  for (const toggle of toggles) await post(`/api/v1/functions/id/${id}/${toggle}`, {});
}

async function withChain(command: string[], env: Record<string, string>, chain: Chain): Promise<Running> {
  const first = await start(command, env);
  const api = await signUp(first.url);
  for (const [i, content] of CHAINS[chain].entries())
    await addFunction(api, `f${i}`, content, ["toggle", "toggle/global"]);
  await first.stop();
  const child = await start(command, env);
  const headers = { authorization: `Bearer ${api.token}` };
  return {
    child,
    endpoint: { url: `${child.url}/api/chat/completions`, headers, filtered: chain !== "none" },
  };
}

export function sluiceEnvironment(provider: string): Record<string, string> {
  return { HOST: "", DATA_DIR: scratchFolder(), DATABASE_URL: "", OPENAI_API_BASE_URL: `${provider}/v1` };
}

export function sluice(chain: Chain, env: Record<string, string> = {}): Starter {
  return (provider) => withChain([NODE, "bin/sluice.js"], { ...sluiceEnvironment(provider), ...env }, chain);
}

/** As its performance guide advises for one process. More than one would take Redis and PostgreSQL. */
export function openWebUi(command: string): Starter {
  const off = [
    ...[
      "OLLAMA_API",
      "COMPRESSION_MIDDLEWARE",
      "REALTIME_CHAT_SAVE",
      "VERSION_UPDATE_CHECK",
      "CODE_INTERPRETER",
    ],
    ...["TITLE_GENERATION", "TAGS_GENERATION", "FOLLOW_UP_GENERATION", "AUTOCOMPLETE_GENERATION"],
  ];
  return (provider) =>
    withChain(
      [command, "serve", "--host", "127.0.0.1", "--port", "$PORT"],
      {
        ...Object.fromEntries(off.map((name) => [`ENABLE_${name}`, "false"])),
        ...{
          DATA_DIR: scratchFolder(),
          WEBUI_SECRET_KEY: "a key for this benchmark and nothing else",
          OFFLINE_MODE: "true",
        },
        ...{
          OPENAI_API_BASE_URL: `${provider}/v1`,
          OPENAI_API_KEY: "none",
          RAG_EMBEDDING_ENGINE: "openai",
          AUDIO_STT_ENGINE: "web",
        },
        ...{
          ENABLE_BASE_MODELS_CACHE: "true",
          MODELS_CACHE_TTL: "300",
          ENABLE_ORJSON: "true",
          GLOBAL_LOG_LEVEL: "WARNING",
        },
        ...{
          DATABASE_ENABLE_SQLITE_WAL: "true",
          DATABASE_USER_ACTIVE_STATUS_UPDATE_INTERVAL: "300",
          THREAD_POOL_SIZE: "2000",
        },
      },
      "Python",
    );
}

/** Any server that speaks OpenAI's API and has no filters. */
export function plain(
  command: string[],
  headers: (provider: string) => Record<string, string> = () => ({}),
): Starter {
  return async (provider) => {
    const child = await start(command, { OPENAI_API_BASE_URL: `${provider}/v1`, NODE_ENV: "production" });
    return { child, endpoint: { url: `${child.url}/v1/chat/completions`, headers: headers(provider) } };
  };
}

export const bareProxy = plain([NODE, "dist/bench/proxy.js"]);

/** It has no setting for its address, and would listen on all of them. */
const ON_LOOPBACK = `data:text/javascript,import { Server } from "node:net";
  const { listen } = Server.prototype;
  Server.prototype.listen = function (port, _, ready) { return listen.call(this, port, "127.0.0.1", ready); };`;

export function portkey(script: string): Starter {
  return plain([NODE, "--import", ON_LOOPBACK, script, "--headless", "--port=$PORT"], (provider) => ({
    "x-portkey-provider": "openai",
    "x-portkey-custom-host": `${provider}/v1`,
    authorization: "Bearer none",
  }));
}
