import type { z } from "zod";
import { badRequest } from "./errors";

/** Checks a value that came from outside, and names each wrong field. */
export function parse<T>(schema: z.ZodType<T>, value: unknown): T {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const issues = parsed.error.issues.slice(0, 10).map(({ path, message }) => [path.join("."), message]);
  throw badRequest(issues.map(([field, message]) => (field ? `${field}: ${message}` : message)).join("; "), {
    fields: Object.fromEntries(issues),
  });
}
