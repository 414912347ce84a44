import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { MCP_KEY, startMcpServer } from "./support/mcp-server";
import { sharedWorld } from "./support/shared-world";

const world = sharedWorld();
const { provider } = world;
const SERVERS = "/api/v1/tools/servers";

async function results(id: string, ...calls: [string, object][]) {
  provider.rounds((call) => call.calls(...calls));
  expect((await world.admin.complete({ tool_ids: [id] })).text).toBe("Hello there");
  return provider.results;
}

test("an MCP server's tools are listed, run and timed, and its key stays on the server", async () => {
  const mcp = await startMcpServer();
  onTestFinished(mcp.stop);
  const form = { id: "maths", type: "mcp", name: "Maths", url: mcp.url, timeout: 2 };
  expect((await world.admin.try(`${SERVERS}/test`, form)).detail).toMatch(
    /"Maths" did not list its tools.*401/,
  );
  const saved = await world.admin.call(SERVERS, { ...form, key: MCP_KEY });
  expect(JSON.stringify([saved, await world.admin.call(SERVERS)])).not.toContain(MCP_KEY);
  expect((await world.admin.call(`${SERVERS}/test`, saved)).tools.map(({ name }) => name)).toEqual([
    "maths_add",
    "maths_fail",
    "maths_hang",
  ]);

  expect(
    await results(
      "server:mcp:maths",
      ["maths_add", { a: 1, b: 2 }],
      ["maths_add", { a: 1 }],
      ["maths_fail", {}],
      ["maths_hang", {}],
    ),
  ).toEqual([
    "3",
    expect.stringContaining("required property 'b'"),
    "Error: It broke.",
    "Error: It did not finish within 2 s.",
  ]);
  await expect.poll(() => mcp.sessions.size).toBe(0);
  expect((await world.user.complete({ tool_ids: ["server:mcp:maths"] })).status).toBe(404);

  await world.admin.call(`${SERVERS}/id/maths`, { ...saved, approval: ["maths_add"] });
  expect(await results("server:mcp:maths", ["maths_add", { a: 1, b: 2 }])).toEqual([
    expect.stringContaining("approval"),
  ]);
  mcp.stop();
  expect(await results("server:mcp:maths", ["maths_fail", {}])).toEqual([
    expect.stringMatching(/^Error: (nothing is listening|it hung up)/),
  ]);
});

const DOCUMENT = {
  openapi: "3.0.3",
  servers: [{ url: "http://elsewhere.invalid/shop" }],
  paths: {
    "/orders/{id}": {
      parameters: [{ name: "id", in: "path", schema: { type: "string" } }],
      get: {
        operationId: "getOrder",
        summary: "Reads one.",
        parameters: [{ name: "fields", in: "query", schema: { type: "array" } }],
      },
      put: {
        requestBody: {
          content: {
            "application/json": {
              schema: { allOf: [{ $ref: "#/components/schemas/Order" }, { required: ["note"] }] },
            },
          },
        },
      },
    },
  },
  components: {
    schemas: {
      Order: {
        type: "object",
        required: ["note"],
        properties: {
          note: { type: "string", nullable: true },
          parent: { $ref: "#/components/schemas/Order" },
        },
      },
    },
  },
};

test("an OpenAPI server's operations are tools, and a model's values stay in their places", async () => {
  const server = createServer(async (request, response) => {
    if (request.url === "/openapi.json") return response.end(JSON.stringify(DOCUMENT));
    if (request.url.includes("missing"))
      return response.writeHead(404).end(`No such order for ${request.headers["x-key"]}`);
    response.end(`${request.method} ${request.url} ${await text(request)}`.trim());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}`;
  await world.admin.call(SERVERS, {
    id: "shop",
    type: "openapi",
    name: "Shop",
    url,
    headers: { "X-Key": "header-secret" },
  });

  const calls = [
    ["getOrder", { id: "../a?b", fields: ["x", "y&z"] }],
    ["put_orders_id_", { id: "1", note: null }],
    ["getOrder", { id: ".." }],
    ["getOrder", { id: "missing" }],
  ];
  expect(await results("server:shop", ...calls)).toEqual([
    "GET /shop/orders/..%2Fa%3Fb?fields=x&fields=y%26z",
    'PUT /shop/orders/1 {"note":null}',
    'Error: id cannot be "..".',
    "Error: The server answered 404. No such order for [hidden]",
  ]);
  expect(provider.last.tools[1].function.parameters).toEqual({
    type: "object",
    properties: { id: { type: "string" }, note: { type: ["string", "null"] }, parent: {} },
    required: ["id", "note"],
  });
});

test("a turn whose tool server is down says so", async () => {
  const mcp = await startMcpServer();
  mcp.stop();
  await world.admin.call(SERVERS, { id: "gone", type: "mcp", name: "Gone", url: mcp.url });
  expect(await world.admin.complete({ tool_ids: ["server:mcp:gone"] })).toMatchObject({
    status: 502,
    detail: 'The tool server "Gone" did not list its tools: nothing is listening at its address',
  });
});
