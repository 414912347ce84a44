import { randomUUID } from "node:crypto";
import { asc, eq } from "drizzle-orm";
import { z } from "zod";
import { db } from "@/db/client";
import { cases } from "@/db/schema";
import { seal, unseal } from "@/lib/core/crypto";
import { badRequest, notFound, toSluiceError } from "@/lib/core/errors";
import { getFunction } from "@/lib/functions/registry";
import { resultOf } from "./result";
import { sampleShape } from "./sample";
import { type Caller, tryFunction } from "./try";

export const caseForm = z.object({
  /** To replace one. */
  id: z.string().optional(),
  name: z.string().trim().min(1, "Enter a name.").max(200),
  sample: sampleShape,
  expected: z.string(),
});
export type Case = Required<z.infer<typeof caseForm>>;

const MAX_CASES = 50;

export async function listCases(functionId: string): Promise<Case[]> {
  await getFunction(functionId);
  const rows = await db()
    .select()
    .from(cases)
    .where(eq(cases.functionId, functionId))
    .orderBy(asc(cases.createdAt));
  return rows.flatMap(({ data }) => unseal<Case>(data) ?? []);
}

export async function saveCase(functionId: string, form: z.infer<typeof caseForm>): Promise<Case> {
  const known = await listCases(functionId);
  if (form.id && !known.some(({ id }) => id === form.id)) throw notFound("The case");
  if (!form.id && known.length >= MAX_CASES)
    throw badRequest(`A function can have up to ${MAX_CASES} cases.`);
  const saved = { ...form, id: form.id ?? randomUUID() };
  const data = seal(saved);
  if (form.id) await db().update(cases).set({ data }).where(eq(cases.id, form.id));
  else await db().insert(cases).values({ id: saved.id, functionId, data });
  return saved;
}

export async function deleteCase(id: string): Promise<void> {
  if (!(await db().delete(cases).where(eq(cases.id, id)).returning({ id: cases.id })).length)
    throw notFound("The case");
}

/** By case, what the saved function gives now. Each starts from nothing, as a run of Try it does. */
export async function runCases(functionId: string, caller: Caller): Promise<Record<string, string>> {
  const fn = await getFunction(functionId);
  const results: Record<string, string> = {};
  for (const { id, sample } of await listCases(functionId)) {
    if (caller.signal.aborted) break;
    results[id] = await tryFunction({ ...fn, content: fn.source }, sample, caller).then(
      resultOf,
      (error) => toSluiceError(error).message,
    );
  }
  return results;
}
