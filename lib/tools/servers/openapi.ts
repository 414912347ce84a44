// One tool for each operation of an OpenAPI 3 document.
import { isObject, type JsonObject, tryParse } from "@/lib/core/json";
import type { ToolOutput } from "../types";
import type { RemoteTool } from "./client";
import { fetchFrom } from "./fetch";
import { objectAt, resolver } from "./openapi-schema";
import type { ToolServer } from "./records";

const METHODS = ["get", "post", "put", "patch", "delete"];

export async function openApiTools(server: ToolServer, signal: AbortSignal): Promise<RemoteTool[]> {
  const address = new URL(server.url);
  if (!/(\.(json|ya?ml)|api-docs)$/i.test(address.pathname))
    address.pathname = address.pathname.replace(/\/*$/, "/openapi.json");
  const response = await fetchFrom(server, address, { signal });
  const text = await response.text();
  if (!response.ok) throw new Error(`${address.pathname} answered ${response.status}`);
  const document = tryParse(text) ?? (await import("yaml").then(({ parse }) => parse(text)).catch(() => {}));
  if (!isObject(document) || !document.openapi || !isObject(document.paths))
    throw new Error(`${address.pathname} is not an OpenAPI 3 document`);

  // A document may name any host. Calls and credentials go only to the one that the admin gave.
  const named = Array.isArray(document.servers) && document.servers[0]?.url;
  const base =
    address.origin +
    new URL(
      typeof named === "string" && URL.canParse(named, address) ? named : ".",
      address,
    ).pathname.replace(/\/$/, "");
  const resolve = resolver(document);

  return Object.entries(document.paths).flatMap(([path, given]) => {
    const item = objectAt(resolve(given));
    return METHODS.filter((method) => isObject(item[method]) && path.startsWith("/")).map((method) =>
      toTool(
        server,
        base + path,
        method.toUpperCase(),
        { operationId: `${method}${path}`, ...objectAt(item[method]) },
        item.parameters,
      ),
    );
  });
}

function toTool(
  server: ToolServer,
  url: string,
  method: string,
  operation: JsonObject,
  shared: unknown,
): RemoteTool {
  const given = [shared, operation.parameters].flat().filter(isObject);
  const parameters = new Map(
    given.filter((one) => one.in === "path" || one.in === "query").map((one) => [String(one.name), one]),
  );
  const content = objectAt(operation.requestBody, "content");
  const jsonType = Object.keys(content).find((type) => type.includes("json"));
  const schema = objectAt(content, jsonType ?? "", "schema");
  // A body's properties stand beside the parameters, unless it has none or they share a name.
  const flat =
    isObject(schema.properties) && !Object.keys(schema.properties).some((name) => parameters.has(name));
  const body =
    flat || !jsonType
      ? schema
      : { properties: { body: schema }, required: objectAt(operation.requestBody).required ? ["body"] : [] };

  const described = [...parameters].map(([name, one]) => [
    name,
    { ...(Boolean(one.description) && { description: one.description }), ...objectAt(one.schema) },
  ]);
  const required = [...parameters]
    .filter(([, one]) => one.required || one.in === "path")
    .map(([name]) => name);
  return {
    name: String(operation.operationId),
    description: String(operation.description ?? operation.summary ?? operation.operationId),
    parameters: {
      type: "object",
      properties: { ...objectAt(body.properties), ...Object.fromEntries(described) },
      required: [...required, ...(Array.isArray(body.required) ? body.required : [])],
    },
    async call(args, signal) {
      const target = new URL(url.replace(/\{([^}]+)\}/g, (_, name: string) => pathSegment(name, args[name])));
      const rest: JsonObject = {};
      for (const [name, value] of Object.entries(args)) {
        if (!parameters.has(name)) rest[name] = value;
        else if (parameters.get(name)?.in === "query") {
          for (const one of [value ?? []].flat())
            target.searchParams.append(name, isObject(one) ? JSON.stringify(one) : String(one));
        }
      }
      const sent = jsonType &&
        method !== "GET" && {
          headers: { "content-type": jsonType },
          body: JSON.stringify(flat ? rest : rest.body),
        };
      return toOutput(await fetchFrom(server, target, { method, signal, ...sent }));
    },
  };
}

/** A model's value must stay within its own part of the path. */
function pathSegment(name: string, value: unknown): string {
  if (/^\.{0,2}$/.test(String(value ?? ""))) throw new Error(`${name} cannot be "${value ?? ""}".`);
  return encodeURIComponent(String(value));
}

async function toOutput(response: Response): Promise<ToolOutput> {
  const type = response.headers.get("content-type")?.split(";")[0] ?? "";
  if (response.ok && type.startsWith("image/")) {
    return {
      images: [`data:${type};base64,${Buffer.from(await response.arrayBuffer()).toString("base64")}`],
    };
  }
  const text = await response.text();
  if (!response.ok) throw new Error(`The server answered ${response.status}. ${text}`);
  return { value: text || `The server answered ${response.status}.` };
}
