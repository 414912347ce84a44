import { hash } from "node:crypto";
import { db } from "@/db/client";
import { functions } from "@/db/schema";
import { cached } from "@/lib/core/cache";
import { unseal } from "@/lib/core/crypto";
import { notFound } from "@/lib/core/errors";
import type { JsonObject } from "@/lib/core/json";
import { type Kind, kindOf, type Language, type Shape } from "@/lib/hosts/protocol";
import type { Program } from "@/lib/hosts/supervisor";
import type { Grant } from "@/lib/models/access";
import type { FunctionMeta } from "./meta";

export interface StoredFunction extends Program {
  userId: string;
  name: string;
  meta: FunctionMeta;
  shape: Shape;
  /** The admin's overrides, or null when they cannot be decrypted. */
  valves: JsonObject | null;
  priority: number;
  isActive: boolean;
  isGlobal: boolean;
  accessGrants: Grant[] | null;
  createdAt: Date;
  updatedAt: Date;
}

export function toProgram(id: string, language: Language, source: string): Program {
  return { id, language, source, revision: `${id} ${hash("sha256", language + source)}` };
}

/** All functions, in the order that they run: by priority, then by id. */
export function allFunctions(): Promise<StoredFunction[]> {
  return cached("functions", "all", async () => {
    const rows = await db().select().from(functions);
    return rows.map(toFunction).sort(byRunOrder);
  });
}

export async function functionsOfKind(kind: Kind): Promise<StoredFunction[]> {
  return (await allFunctions()).filter(({ shape }) => kindOf(shape.type) === kind);
}

export function priorityOf(shape: Shape, valves: JsonObject | null): number {
  return Number(valves?.priority ?? shape.valves?.properties?.priority?.default) || 0;
}

export function byRunOrder(a: StoredFunction, b: StoredFunction): number {
  return a.priority - b.priority || (a.id < b.id ? -1 : 1);
}

export async function getFunction(id: string): Promise<StoredFunction> {
  const found = (await allFunctions()).find((fn) => fn.id === id);
  if (!found) throw notFound(`The function "${id}"`);
  return found;
}

function toFunction({ content, ...row }: typeof functions.$inferSelect): StoredFunction {
  const shape = row.shape as Shape;
  const valves = row.valves === null ? {} : unseal<JsonObject>(row.valves);

  return {
    ...row,
    ...toProgram(row.id, row.language, content),
    meta: row.meta as FunctionMeta,
    accessGrants: row.accessGrants as Grant[] | null,
    shape,
    valves,
    priority: priorityOf(shape, valves),
  };
}
