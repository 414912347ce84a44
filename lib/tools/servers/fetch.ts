import { fetch as fetchWith, type RequestInit as Init } from "undici";
import { LIMITS, megabytes } from "@/lib/core/limits";
import { authHeaders } from "@/lib/http/credentials";
import { agentFor } from "@/lib/providers/transport";
import type { ToolServer } from "./records";

/** `fetch` with a server's credentials. It follows no redirect, which could take them elsewhere. */
export async function fetchFrom(server: ToolServer, url: string | URL, init: RequestInit): Promise<Response> {
  const headers = { ...Object.fromEntries(new Headers(init.headers)), ...authHeaders(server) };
  const response = await fetchWith(url, {
    ...(init as Init),
    headers,
    redirect: "manual",
    dispatcher: agentFor(new URL(url)),
  });
  let size = 0;
  const limited = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      size += chunk.length;
      if (size > LIMITS.providerEventBytes)
        throw new Error(`Its answer is larger than the limit of ${megabytes(LIMITS.providerEventBytes)}.`);
      controller.enqueue(chunk);
    },
  });
  const body = (response.body as ReadableStream<Uint8Array> | null)?.pipeThrough(limited);
  return new Response(body, { status: response.status, headers: [...response.headers] });
}
