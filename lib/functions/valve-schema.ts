import { isObject, type JsonObject, omit } from "@/lib/core/json";
import { MASK } from "@/lib/core/mask";
import type { Shape, ValveKind, ValveSchema } from "@/lib/hosts/protocol";

const PRIORITY = {
  type: "number",
  title: "Priority",
  description: "Filters with lower numbers run first.",
  default: 0,
};

/** Most authors do not mark their keys as secret, so the name counts too. */
const SECRET_NAME =
  /(apikeys?|(^|_)key|(api|access|secret|private)_keys|secrets?|passwords?|token|credentials?)$/i;

/** A valve that may be null is a union, and its type and marks are on a member. */
function members(property: JsonObject): JsonObject[] {
  return Array.isArray(property.anyOf) ? property.anyOf.filter(isObject) : [property];
}

function types(property: JsonObject): unknown[] {
  return members(property).flatMap((member) => member.type);
}

function isSecret(name: string, property: JsonObject): boolean {
  const places = [property, ...members(property)];
  const input = places.map((place) => place.input).find(isObject);
  if (input) return input.type === "password";
  if (places.some(({ format }) => format === "password")) return true;
  return (
    SECRET_NAME.test(name.replace(/([a-z])([A-Z])/g, "$1_$2")) &&
    !property.enum &&
    types(property).includes("string")
  );
}

export function declaresPriority(shape: Shape): boolean {
  return shape.valves?.properties?.priority !== undefined;
}

/** The schema for a form: every filter has `priority`, and a secret has no default to read. */
export function publicSchema(shape: Shape, kind: ValveKind): ValveSchema | null {
  const schema = shape[kind];
  if (!schema && kind === "userValves") return null;
  const properties = Object.entries(schema?.properties ?? {}).map(([name, property]) => [
    name,
    isSecret(name, property) ? { ...omit(property, ["default"]), input: { type: "password" } } : property,
  ]);
  if (kind === "valves" && shape.type === "filter" && !declaresPriority(shape))
    properties.push(["priority", PRIORITY]);
  return { type: "object", ...schema, properties: Object.fromEntries(properties) };
}

/** The stored values that the schema knows, with secrets masked or left out. */
export function publicValues(
  schema: ValveSchema | null,
  values: JsonObject,
  secrets: "mask" | "omit",
): JsonObject {
  return Object.fromEntries(
    Object.entries(schema?.properties ?? {}).flatMap(([name, property]) => {
      if (values[name] === undefined) return [];
      if (!isSecret(name, property) || !values[name]) return [[name, values[name]]];
      return secrets === "mask" ? [[name, MASK]] : [];
    }),
  );
}

export function secretsIn(schema: ValveSchema, values: JsonObject): JsonObject {
  return omit(values, Object.keys(publicValues(schema, values, "omit")));
}

/**
 * What to store when a form is sent. A mask keeps the stored secret, and null means the default unless
 * the valve has a use for null. Values of valves that this code lacks are kept for when they return.
 */
export function mergeValues(schema: ValveSchema, stored: JsonObject, sent: JsonObject): JsonObject {
  const known = Object.entries(schema.properties ?? {});
  const merged = omit(stored, Object.keys(schema.properties ?? {}));
  for (const [name, property] of known) {
    const value = sent[name] === MASK ? stored[name] : sent[name];
    const needsNull =
      types(property).includes("null") && (property.default != null || schema.required?.includes(name));
    if (value !== undefined && (value !== null || needsNull)) merged[name] = value;
  }
  return merged;
}
