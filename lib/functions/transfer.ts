// Functions in and out of Open WebUI's export format.
import { eq, notInArray } from "drizzle-orm";
import { z } from "zod";
import { db } from "@/db/client";
import { functions } from "@/db/schema";
import { changed } from "@/lib/core/cache";
import { seal } from "@/lib/core/crypto";
import { badRequest, SluiceError } from "@/lib/core/errors";
import { type ImportFile, itemsIn, takeEach } from "@/lib/core/import-file";
import { isObject, type JsonObject } from "@/lib/core/json";
import { decodeText, tidy } from "@/lib/core/text";
import { parse } from "@/lib/http/parse";
import { detachFilter } from "@/lib/models/records";
import { createFunction, forgetFunctions, newFunctionForm, prepare } from "./edit";
import { type FunctionRecord, toRecord } from "./present";
import { allFunctions, type StoredFunction, toProgram } from "./registry";
import { declared, detectLanguage, idFrom } from "./source";
import { publicSchema, publicValues } from "./valve-schema";
import { acceptedValues } from "./valves";

const importedFunction = newFunctionForm
  .omit({ force: true })
  .extend({ valves: z.looseObject({}).nullish() });
export type ImportedFunction = z.infer<typeof importedFunction>;

export const syncedFunction = importedFunction.extend({
  is_active: z.boolean().default(false),
  is_global: z.boolean().default(false),
});

export function toExport(
  fn: StoredFunction,
  withValves: boolean,
): FunctionRecord & { content: string; valves?: JsonObject } {
  const valves = publicValues(publicSchema(fn.shape, "valves"), fn.valves ?? {}, "omit");
  return { ...toRecord(fn), content: fn.source, ...(withValves && { valves }) };
}

/** Reads an export or a source file. Nothing in it is run or stored. */
export function readFunctionFile(fileName: string, bytes: Uint8Array): Promise<ImportFile<ImportedFunction>> {
  const text = tidy(decodeText(bytes));
  if (!text.trim()) throw badRequest("It is empty.");
  if (/\.json$/i.test(fileName) || /^\s*[[{]/.test(text))
    return takeEach(itemsIn(text, "functions"), fromItem);

  const [, stem = "", extension = ""] = /^(.*?)(?:\.(\w+))?$/s.exec(fileName) ?? [];
  const language = /^py$/i.test(extension)
    ? "python"
    : /^m?[jt]s$/i.test(extension)
      ? "typescript"
      : undefined;
  const name = declared(text, "title") ?? stem;
  return takeEach([{ id: idFrom(stem) || idFrom(name), name, content: text, language }], fromItem);
}

function fromItem(given: JsonObject): ImportedFunction {
  const item = isObject(given.function) ? given.function : given;
  if (typeof item.content !== "string") throw badRequest("It has no source code, so it is not a function.");
  const type = item.type ?? (isObject(item.meta) ? item.meta.type : undefined);
  if (typeof type === "string" && type !== "filter")
    throw badRequest(`Its type is "${type}", and Sluice runs filters.`);
  const content = tidy(item.content);
  return parse(importedFunction, {
    ...item,
    name: item.name ?? item.id,
    content,
    language: item.language ?? detectLanguage(content),
  });
}

export interface Imported {
  id: string;
  /** What is wrong with its valves. Those that were refused have their defaults. */
  warning?: string;
}

/** Each function arrives switched off, with its valves. */
export function importFunctions(userId: string, items: unknown[]): Promise<ImportFile<Imported>> {
  return takeEach(items, async (item) => {
    const { valves, ...form } = fromItem(item);
    const fn = await createFunction(userId, form);
    if (!valves || !Object.keys(valves).length) return { id: fn.id };
    const { values, problem } = await acceptedValues(fn, valves);
    await db()
      .update(functions)
      .set({ valves: seal(values) })
      .where(eq(functions.id, fn.id));
    await changed("functions");
    return { id: fn.id, ...(problem && { warning: `Its valves need a look. ${problem}` }) };
  });
}

/** Makes these the only functions, flags included. Nothing changes if one of them is refused. */
export async function syncFunctions(
  userId: string,
  forms: z.infer<typeof syncedFunction>[],
): Promise<StoredFunction[]> {
  const before = await allFunctions();
  const rows: (typeof functions.$inferInsert)[] = [];
  for (const { id, valves, is_active, is_global, ...form } of forms) {
    const stored = before.find((fn) => fn.id === id);
    try {
      const columns = await prepare(id, { ...form, force: Boolean(valves) }, stored);
      const program = { ...toProgram(id, columns.language, form.content), shape: columns.shape };
      const accepted = valves && (await acceptedValues(program, valves, stored?.valves ?? {}));
      if (accepted?.problem) throw badRequest(accepted.problem);
      rows.push({
        id,
        userId,
        ...columns,
        isActive: is_active,
        isGlobal: is_global,
        ...(accepted && { valves: seal(accepted.values) }),
      });
    } catch (error) {
      throw error instanceof SluiceError
        ? new SluiceError(error.status, error.code, `${id}: ${error.message}`)
        : error;
    }
  }

  const gone = await db().transaction(async (tx) => {
    const unlisted = notInArray(
      functions.id,
      forms.map(({ id }) => id),
    );
    const ids = (await tx.delete(functions).where(unlisted).returning({ id: functions.id })).map(
      ({ id }) => id,
    );
    for (const id of ids) await detachFilter(tx, id);
    for (const row of rows) {
      await tx
        .insert(functions)
        .values(row)
        .onConflictDoUpdate({ target: functions.id, set: { ...row, updatedAt: new Date() } });
    }
    return ids;
  });
  await forgetFunctions(gone);
  return allFunctions();
}
