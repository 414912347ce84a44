import { badRequest, messageOf, SluiceError } from "./errors";
import { isObject, type JsonObject } from "./json";

/** Something that was left out of an import, and why. */
export interface Problem {
  name: string;
  message: string;
}

export interface ImportFile<T> {
  items: T[];
  problems: Problem[];
}

const MAX_ITEMS = 1000;

/** The items of an export: an array, one object, or an object that has the array under `key`. */
export function itemsIn(text: string, key: string, limit = MAX_ITEMS): unknown[] {
  let json: unknown;
  try {
    json = JSON.parse(text.trim());
  } catch (error) {
    throw badRequest(text.trim() ? `It is not valid JSON: ${messageOf(error)}` : "It is empty.");
  }
  const items = [isObject(json) && Array.isArray(json[key]) ? json[key] : json].flat();
  if (!items.length) throw badRequest(`It has no ${key} in it.`);
  if (items.length > limit) throw badRequest(`It has more than the limit of ${limit} ${key}.`);
  return items;
}

/** Takes items one by one. One that `take` refuses is named, and the others go on. */
export async function takeEach<T>(
  given: unknown[],
  take: (item: JsonObject) => T | Promise<T>,
): Promise<ImportFile<T>> {
  const file: ImportFile<T> = { items: [], problems: [] };
  for (const [i, item] of given.entries()) {
    try {
      if (!isObject(item)) throw badRequest("It is not an object.");
      file.items.push(await take(item));
    } catch (error) {
      if (!(error instanceof SluiceError)) throw error;
      const { name, title, id }: JsonObject = isObject(item) ? item : {};
      const known = [name, title, id].find((text) => text && typeof text === "string");
      file.problems.push({ name: String(known ?? `Item ${i + 1}`).slice(0, 200), message: error.message });
    }
  }
  return file;
}
