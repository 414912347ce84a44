import { eq } from "drizzle-orm";
import { db } from "@/db/client";
import { functions, userValves } from "@/db/schema";
import { cached, changed } from "@/lib/core/cache";
import { seal, unseal } from "@/lib/core/crypto";
import { badRequest } from "@/lib/core/errors";
import { isObject, type JsonObject, omit } from "@/lib/core/json";
import type { Host } from "@/lib/hosts/host";
import type { Shape, Validation, ValveKind, ValveSchema } from "@/lib/hosts/protocol";
import type { Program } from "@/lib/hosts/supervisor";
import type { User } from "@/lib/sdk/types";
import { askHost, withHost, withTrialHost } from "./inspect";
import type { StoredFunction } from "./registry";
import { declaresPriority, mergeValues, publicSchema, publicValues, secretsIn } from "./valve-schema";

/** One user's overrides by function id. Null stands for values that cannot be decrypted. */
export function userValvesOf(userId: string): Promise<Map<string, JsonObject | null>> {
  return cached("users", `valves ${userId}`, async () => {
    const rows = await db().select().from(userValves).where(eq(userValves.userId, userId));
    return new Map(rows.map((row) => [row.functionId, unseal<JsonObject>(row.valves)]));
  });
}

/** Without a `priority` that only Sluice knows about. */
export function valuesForHost(shape: Shape, kind: ValveKind, values: JsonObject): JsonObject {
  return kind === "valves" && !declaresPriority(shape) ? omit(values, ["priority"]) : values;
}

export async function validate(
  host: Host,
  shape: Shape,
  kind: ValveKind,
  values: JsonObject,
  limit?: number,
): Promise<Validation> {
  const own = valuesForHost(shape, kind, values);
  const result = shape[kind]
    ? await askHost<Validation>(host, { type: "validate", kind, values: own }, limit)
    : { values: {}, errors: {} };
  const badPriority = own !== values && typeof (values.priority ?? 0) !== "number";
  return {
    values: { ...values, ...result.values },
    errors: { ...result.errors, ...(badPriority && { priority: "Expected a number" }) },
  };
}

export function describeErrors(errors: Validation["errors"]): string {
  return Object.entries(errors)
    .map(([name, message]) => (name ? `${name}: ${message}` : message))
    .join("; ");
}

/** The schema for a form, with the choices that the function works out for this user. */
export async function formSchema(
  fn: StoredFunction,
  kind: ValveKind,
  user: User,
): Promise<ValveSchema | null> {
  const schema = publicSchema(fn.shape, kind);
  const properties = Object.entries(schema?.properties ?? {});
  if (!properties.some(([, { input }]) => isObject(input) && typeof input.options === "string"))
    return schema;
  const choices = await withHost(fn, (host) => askHost<JsonObject>(host, { type: "options", kind, user }));
  const filled = properties.map(([name, property]) => [
    name,
    choices[name]
      ? { ...property, input: { ...(property.input as JsonObject), options: choices[name] } }
      : property,
  ]);
  return { ...schema, properties: Object.fromEntries(filled) };
}

/** With a `userId`, these two work on that user's valves, and without on the admin's. */
export async function readValves(fn: StoredFunction, userId?: string): Promise<JsonObject> {
  const schema = publicSchema(fn.shape, userId ? "userValves" : "valves");
  return publicValues(schema, await storedValues(fn, userId), "mask");
}

export async function saveValves(fn: StoredFunction, sent: JsonObject, userId?: string): Promise<JsonObject> {
  const kind = userId ? "userValves" : "valves";
  const schema = publicSchema(fn.shape, kind);
  if (!schema) throw badRequest("This function has no user valves.");
  const merged = mergeValues(schema, await storedValues(fn, userId), sent);
  const { values, errors } = await withHost(fn, (host) => validate(host, fn.shape, kind, merged));
  if (Object.keys(errors).length) throw badRequest(describeErrors(errors), { fields: errors });

  const valves = seal(values);
  if (userId) {
    await db()
      .insert(userValves)
      .values({ userId, functionId: fn.id, valves })
      .onConflictDoUpdate({ target: [userValves.userId, userValves.functionId], set: { valves } });
  } else await db().update(functions).set({ valves }).where(eq(functions.id, fn.id));
  await changed(userId ? "users" : "functions");
  return publicValues(schema, values, "mask");
}

/** Of values from a file, those that the function accepts, on top of `stored`; and what is wrong with the rest. */
export async function acceptedValues(
  program: Program & { shape: Shape },
  given: JsonObject,
  stored: JsonObject = {},
): Promise<{ values: JsonObject; problem: string }> {
  const schema = publicSchema(program.shape, "valves") ?? {};
  const merged = mergeValues(schema, stored, { ...secretsIn(schema, stored), ...given });
  const { values, errors } = await withTrialHost(program, (host) =>
    validate(host, program.shape, "valves", merged),
  );
  return { values: omit(values, Object.keys(errors)), problem: describeErrors(errors) };
}

async function storedValues(fn: StoredFunction, userId: string | undefined): Promise<JsonObject> {
  return (userId ? (await userValvesOf(userId)).get(fn.id) : fn.valves) ?? {};
}

/** The stored values, the admin's and users', that new code in `host` would not accept. */
export async function rejectedValues(host: Host, shape: Shape, fn: StoredFunction): Promise<string[]> {
  const rejected = async (kind: ValveKind, values: JsonObject): Promise<string> => {
    const { errors } = await validate(host, shape, kind, values);
    return describeErrors(
      Object.fromEntries(Object.entries(errors).filter(([name]) => !name || name in values)),
    );
  };
  const problems = [await rejected("valves", fn.valves ?? {})];
  const users = new Map<string, number>();
  for (const row of await db().select().from(userValves).where(eq(userValves.functionId, fn.id))) {
    const problem = await rejected("userValves", unseal<JsonObject>(row.valves) ?? {});
    if (problem) users.set(problem, (users.get(problem) ?? 0) + 1);
  }
  for (const [problem, count] of users)
    problems.push(`${problem} (set by ${count} user${count > 1 ? "s" : ""})`);
  return problems.filter(Boolean);
}
