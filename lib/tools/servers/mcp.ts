// The Model Context Protocol, over Streamable HTTP.
import type { MCPClient } from "@ai-sdk/mcp";
import { isObject, type JsonObject } from "@/lib/core/json";
import type { ToolOutput } from "../types";
import type { RemoteTool } from "./client";
import { fetchFrom } from "./fetch";
import type { ToolServer } from "./records";

type Definition = Awaited<ReturnType<MCPClient["listTools"]>>["tools"][number];

/** Each piece of work has a session of its own, so that nothing of one user's is there for the next. */
async function inSession<T>(
  server: ToolServer,
  signal: AbortSignal,
  work: (client: MCPClient) => Promise<T>,
): Promise<T> {
  const { createMCPClient } = await import("@ai-sdk/mcp");
  const client = await createMCPClient({
    transport: {
      type: "http",
      url: server.url,
      fetch: (url, init = {}) => fetchFrom(server, String(url), init),
    },
    initializationOptions: { signal },
    clientName: "sluice",
  });
  return work(client).finally(() => void client.close().catch(() => {}));
}

export async function mcpTools(server: ToolServer, signal: AbortSignal): Promise<RemoteTool[]> {
  const definitions: Definition[] = [];
  await inSession(server, signal, async (client) => {
    let cursor: string | undefined;
    do {
      const page = await client.listTools({ params: cursor ? { cursor } : undefined, options: { signal } });
      definitions.push(...page.tools);
      cursor = page.nextCursor;
    } while (cursor);
  });
  return definitions.map((definition) => ({
    name: `${server.id}_${definition.name}`,
    description: definition.description ?? definition.name,
    parameters: { properties: {}, ...definition.inputSchema },
    call: (args, abortSignal) =>
      inSession(server, abortSignal, async (client) => {
        const tool = client.toolsFromDefinitions({ tools: [definition] })[definition.name];
        return toOutput(
          (await tool?.execute(args, { abortSignal, toolCallId: "", messages: [] })) as JsonObject,
        );
      }),
  }));
}

function toOutput({ content, structuredContent, isError }: JsonObject): ToolOutput {
  const parts = Array.isArray(content) ? content.filter(isObject) : [];
  const texts = parts
    .filter(({ type }) => type !== "image")
    .map((part) =>
      String(
        part.text ??
          (isObject(part.resource) ? (part.resource.text ?? part.resource.uri) : part.uri) ??
          `[${part.type}]`,
      ),
    );
  if (isError) throw new Error(texts.join("\n") || "The tool failed.");
  return {
    // Text stays as it is, JSON too: parsing would round its long numbers.
    value: texts.length ? texts.join("\n") : structuredContent,
    images: parts
      .filter(({ type }) => type === "image")
      .map(({ mimeType, data }) => `data:${mimeType};base64,${data}`),
  };
}
