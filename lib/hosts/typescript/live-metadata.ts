import { isObject, type JsonObject } from "../../core/json";
import type { MetadataPatch } from "../protocol";

const MAX_DEPTH = 100;

/** This host's view of a turn's metadata. JSON values are shared; anything else stays here. */
export class LiveMetadata {
  private readonly own: JsonObject = {};
  /** Patches wait here as JSON, until a hook first asks for the values. */
  private unread: string[] | undefined = [];
  /** The JSON that the server holds. */
  private readonly shared = new Map<string, unknown>();

  get values(): JsonObject {
    for (const json of this.unread ?? []) this.apply(JSON.parse(json));
    this.unread = undefined;
    return this.own;
  }

  receive(json: string): void {
    if (this.unread) this.unread.push(json);
    else this.apply(JSON.parse(json));
  }

  private apply({ set, unset }: MetadataPatch): void {
    for (const [key, value] of Object.entries(set)) {
      this.own[key] = value;
      this.shared.set(key, jsonPart(value));
    }
    for (const key of unset) {
      delete this.own[key];
      this.shared.delete(key);
    }
  }

  /** What hooks have changed since the last call to this method. */
  changes(): MetadataPatch | undefined {
    if (this.unread) return undefined;
    let patch: MetadataPatch | undefined;
    for (const key in this.own) {
      if (matches(this.own[key], this.shared.get(key))) continue;
      const json = jsonPart(this.own[key]);
      if (json === undefined) continue;
      patch ??= { set: {}, unset: [] };
      patch.set[key] = json;
      this.shared.set(key, json);
    }
    for (const key of this.shared.keys()) {
      if (isJson(this.own[key])) continue;
      patch ??= { set: {}, unset: [] };
      patch.unset.push(key);
      this.shared.delete(key);
    }
    return patch;
  }
}

function isJson(value: unknown): boolean {
  if (typeof value === "number") return Number.isFinite(value);
  if (!isObject(value))
    return typeof value === "string" || typeof value === "boolean" || typeof value === "object";
  const prototype = Object.getPrototypeOf(value);
  return prototype === Object.prototype || prototype === null;
}

/** A copy without what JSON cannot hold, such as dates, maps, functions and cycles. */
function jsonPart(value: unknown, parents: unknown[] = []): unknown {
  if (!isJson(value) || parents.includes(value) || parents.length > MAX_DEPTH) return undefined;
  if (typeof value !== "object" || value === null) return value;
  const path = [...parents, value];
  if (Array.isArray(value)) return value.map((item) => jsonPart(item, path) ?? null);
  const entries = Object.entries(value).map(([key, item]) => [key, jsonPart(item, path)]);
  return Object.fromEntries(entries.filter(([, item]) => item !== undefined));
}

/** Whether `json` is still the JSON part of `value`. Runs after every hook, so it copies nothing. */
function matches(value: unknown, json: unknown): boolean {
  if (value === json) return true;
  if (!isJson(value)) return json === undefined || json === null;
  if (Array.isArray(value)) {
    return (
      Array.isArray(json) && value.length === json.length && value.every((item, i) => matches(item, json[i]))
    );
  }
  if (!isObject(value) || !isObject(json)) return false;
  for (const key in value) if (!matches(value[key], json[key])) return false;
  for (const key in json) if (!(key in value)) return false;
  return true;
}
