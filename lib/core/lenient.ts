// Schemas for what filters emit and what other programs export. A field of the wrong type is left out.
import { z } from "zod";

const MAX_ITEMS = 500;

export function maybe<T extends z.ZodType>(schema: T): z.ZodCatch<z.ZodOptional<T>> {
  return schema.optional().catch(undefined);
}

export function listOf<T>(item: z.ZodType<T>): z.ZodType<T[]> {
  return z
    .array(maybe(item))
    .catch([])
    .transform((items) => items.filter((one) => one !== undefined).slice(0, MAX_ITEMS));
}

export const words = z.union([z.string(), z.number().transform(String)]);
export const text = words.catch("");
export const flag = z.unknown().optional().transform(Boolean);
