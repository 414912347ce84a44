import { isObject, type JsonObject } from "@/lib/core/json";

/** References can multiply a small document many times over. */
const MAX_NODES = 500_000;

/** The object at a path of keys, or an empty one. */
export function objectAt(value: unknown, ...keys: string[]): JsonObject {
  const found = keys.reduce((at, key) => (isObject(at) ? at[key] : undefined), value);
  return isObject(found) ? found : {};
}

/** Makes parts of a document stand alone as JSON Schema. A reference to an enclosing schema allows anything. */
export function resolver(document: JsonObject): (node: unknown) => unknown {
  let nodes = 0;
  function resolve(node: unknown, open: string[], key = ""): unknown {
    if (++nodes > MAX_NODES) throw new Error("its document is too large");
    if (Array.isArray(node)) return node.map((item) => resolve(item, open));
    if (!isObject(node)) return node;
    const { $ref, ...rest } = node;
    if (typeof $ref === "string") {
      const path = $ref
        .split("/")
        .slice(1)
        .map((part) => part.replaceAll("~1", "/").replaceAll("~0", "~"));
      return resolve({ ...(!open.includes($ref) && objectAt(document, ...path)), ...rest }, [...open, $ref]);
    }
    const entries = Object.entries(node).filter(([name]) => name !== "responses" || key === "properties");
    const result = Object.fromEntries(entries.map(([name, value]) => [name, resolve(value, open, name)]));
    return key === "properties" ? result : merged(result);
  }
  return (node) => resolve(node, []);
}

/** Joins `allOf` into one schema, and writes OpenAPI 3.0's own keywords as JSON Schema does. */
function merged({ allOf, nullable, ...schema }: JsonObject): JsonObject {
  for (const part of Array.isArray(allOf) ? allOf.filter(isObject) : []) {
    const properties = { ...objectAt(part.properties), ...objectAt(schema.properties) };
    // JSON Schema forbids a name to be listed twice.
    const required = [...new Set([part.required ?? [], schema.required ?? []].flat())];
    schema = { ...part, ...schema, ...(Object.keys(properties).length > 0 && { properties, required }) };
  }
  if (nullable === true && typeof schema.type === "string") schema.type = [schema.type, "null"];
  for (const [flag, bound] of [
    ["exclusiveMinimum", "minimum"],
    ["exclusiveMaximum", "maximum"],
  ] as const) {
    if (typeof schema[flag] === "boolean") schema[flag] = schema[flag] ? schema[bound] : undefined;
  }
  return schema;
}
