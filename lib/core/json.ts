export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The value that `text` holds, or `undefined` if it is not JSON. */
export function tryParse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Text that holds a JSON value, as that value. Other text, and what is no text, stays as it is. */
export function parsedIfJson(value: unknown): unknown {
  return typeof value === "string" ? (tryParse(value) ?? value) : value;
}

export function omit<T extends JsonObject>(object: T, keys: readonly string[]): JsonObject {
  const rest: JsonObject = {};
  for (const key of Object.keys(object))
    if (!keys.includes(key) && key !== "__proto__") rest[key] = object[key];
  return rest;
}

/** Times in records and API answers are whole seconds since the epoch. */
export function epochSeconds(date: Date = new Date()): number {
  return Math.floor(date.getTime() / 1000);
}

/** Whether two values would be the same as JSON, the order of keys and any `ignored` ones aside. */
export function sameJson(a: unknown, b: unknown, ignored?: readonly string[]): boolean {
  if (a === b) return true;
  if (Array.isArray(a))
    return Array.isArray(b) && a.length === b.length && a.every((item, i) => sameJson(item, b[i], ignored));
  if (!isObject(a) || !isObject(b)) return false;
  for (const key in a) if (!sameJson(a[key], b[key], ignored) && !ignored?.includes(key)) return false;
  for (const key in b)
    if (a[key] === undefined && b[key] !== undefined && !ignored?.includes(key)) return false;
  return true;
}
