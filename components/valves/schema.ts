// Reads a valve's JSON Schema, as zod and pydantic write it, into the control that edits it.
import { isObject, type JsonObject } from "@/lib/core/json";
import type { ValveSchema } from "@/lib/hosts/protocol";

export interface Option {
  value: unknown;
  label: string;
}

export type Control =
  | { kind: "text" | "secret" | "switch" | "json" }
  | { kind: "number"; integer: boolean; min?: number; max?: number }
  | { kind: "select" | "multiselect"; options: Option[] }
  | { kind: "list"; numbers: boolean };

export interface Valve {
  name: string;
  label: string;
  description: string;
  default: unknown;
  required: boolean;
  nullable: boolean;
  control: Control;
}

export function valvesIn(schema: ValveSchema): Valve[] {
  return Object.entries(schema.properties ?? {}).map(([name, given]) => {
    const { property, nullable } = flatten(given, schema);
    return {
      name,
      label: typeof given.title === "string" ? given.title : humanise(name),
      description: typeof given.description === "string" ? given.description : "",
      default: given.default,
      required: schema.required?.includes(name) ?? false,
      nullable,
      control: controlFor(property, schema),
    };
  });
}

function humanise(name: string): string {
  const words = name
    .replace(/([a-z\d])([A-Z])/g, "$1 $2")
    .replace(/[_-]+/g, " ")
    .trim()
    .toLowerCase();
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** Follows references, and takes `null` out of a union. */
function flatten(given: JsonObject, root: ValveSchema): { property: JsonObject; nullable: boolean } {
  const follow = (node: JsonObject): JsonObject => {
    const target = isObject(root.$defs) && root.$defs[String(node.$ref).replace("#/$defs/", "")];
    return isObject(target) ? { ...target, ...node } : node;
  };
  const own = follow(given);
  const union =
    own.anyOf ?? own.oneOf ?? (Array.isArray(own.type) ? own.type.map((type) => ({ type })) : [own]);
  const members = (union as JsonObject[]).map(follow);
  const real = members.filter(({ type }) => type !== "null");
  const nullable = real.length < members.length;
  if (real.length === 1)
    return { property: { ...own, ...real[0], ...("input" in own && { input: own.input }) }, nullable };
  if (real.every((member) => "const" in member || member.enum)) {
    return { property: { ...own, enum: real.flatMap((member) => member.enum ?? [member.const]) }, nullable };
  }
  const types = real.map(({ type }) => type);
  const type = types.every((one) => one === "number" || one === "integer")
    ? "number"
    : types.find((one) => one === "string");
  return { property: { ...own, type }, nullable };
}

function toOptions(list: unknown): Option[] | undefined {
  if (!Array.isArray(list)) return undefined;
  return list
    .filter((item) => item !== null)
    .map((item) =>
      isObject(item)
        ? { value: item.value, label: String(item.label ?? item.value) }
        : { value: item, label: String(item) },
    );
}

function controlFor(property: JsonObject, root: ValveSchema): Control {
  const input = isObject(property.input) ? property.input : {};
  if (input.type === "password") return { kind: "secret" };
  const items = isObject(property.items) ? flatten(property.items, root).property : {};
  const options = toOptions(
    input.options ?? property.enum ?? items.enum ?? ("const" in property && [property.const]),
  );
  if (options)
    return {
      kind: property.type === "array" || input.type === "multiselect" ? "multiselect" : "select",
      options,
    };

  switch (property.type) {
    case "boolean":
      return { kind: "switch" };
    case "string":
      return { kind: "text" };
    case "integer":
    case "number": {
      const integer = property.type === "integer";
      const min = bound(property.minimum, property.exclusiveMinimum, integer ? 1 : 0);
      return {
        kind: "number",
        integer,
        min,
        max: bound(property.maximum, property.exclusiveMaximum, integer ? -1 : 0),
      };
    }
    case "array": {
      const numbers = items.type === "number" || items.type === "integer";
      return numbers || items.type === "string" ? { kind: "list", numbers } : { kind: "json" };
    }
    default:
      return { kind: "json" };
  }
}

/** zod gives every integer the bounds of a safe one, which are not worth showing. */
function bound(inclusive: unknown, exclusive: unknown, step: number): number | undefined {
  const value = typeof exclusive === "number" ? exclusive + step : inclusive;
  return typeof value === "number" && Math.abs(value) < Number.MAX_SAFE_INTEGER ? value : undefined;
}
