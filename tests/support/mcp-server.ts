import { once } from "node:events";
import { createServer } from "node:http";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { z } from "zod";

export const MCP_KEY = "mcp-server-key";

function createMcp() {
  const mcp = new McpServer({ name: "test", version: "1.0.0" });
  const text = (words: string) => [{ type: "text" as const, text: words }];
  mcp.registerTool(
    "add",
    { description: "Adds.", inputSchema: { a: z.number(), b: z.number() } },
    ({ a, b }) => ({ content: text(`${a + b}`) }),
  );
  mcp.registerTool("fail", {}, () => ({ isError: true, content: text("It broke.") }));
  mcp.registerTool("hang", {}, () => new Promise(() => {}));
  return mcp;
}

/** An MCP server on loopback, made with the official SDK. It keeps sessions, and wants `MCP_KEY`. */
export async function startMcpServer() {
  const sessions = new Map<string, StreamableHTTPServerTransport>();
  const server = createServer(async (request, response) => {
    if (request.headers.authorization !== `Bearer ${MCP_KEY}`) return response.writeHead(401).end();
    let transport = sessions.get(String(request.headers["mcp-session-id"]));
    if (!transport) {
      transport = new StreamableHTTPServerTransport({
        sessionIdGenerator: () => crypto.randomUUID(),
        onsessioninitialized: (id) => void sessions.set(id, transport),
        onsessionclosed: (id) => void sessions.delete(id),
      });
      await createMcp().connect(transport);
    }
    await transport.handleRequest(request, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}/mcp`,
    sessions,
    stop: () => void server.close().closeAllConnections(),
  };
}
