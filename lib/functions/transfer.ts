// Functions in and out of Open WebUI's export format.

import { eq, inArray } from "drizzle-orm";
import { z } from "zod";
import { db } from "@/db/client";
import { functions } from "@/db/schema";
import type { User } from "@/lib/auth/users";
import { changed } from "@/lib/core/cache";
import { seal } from "@/lib/core/crypto";
import { badRequest, SluiceError } from "@/lib/core/errors";
import { type ImportFile, itemsIn, takeEach } from "@/lib/core/import-file";
import { isObject, type JsonObject } from "@/lib/core/json";
import { parse } from "@/lib/core/parse";
import { decodeText, tidy } from "@/lib/core/text";
import type { Kind } from "@/lib/hosts/protocol";
import { detach } from "@/lib/models/records";
import { withGrants } from "@/lib/models/transfer";
import { createFunction, forgetFunctions, newFunctionForm, prepare } from "./edit";
import { type FunctionRecord, toRecord } from "./present";
import { allFunctions, functionsOfKind, type StoredFunction, toProgram } from "./registry";
import { addRevision, type Saved } from "./revisions";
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
  const item = [given.function, given.tool].find(isObject) ?? given;
  if (typeof item.content !== "string") throw badRequest("It has no source code, so it is not a function.");
  const content = tidy(item.content);
  return parse(importedFunction, {
    ...withGrants(item),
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
export function importFunctions(author: User, kind: Kind, items: unknown[]): Promise<ImportFile<Imported>> {
  return takeEach(items, async (item) => {
    const { valves, ...form } = fromItem(item);
    const fn = await createFunction(author, kind, form, false);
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
  author: User,
  forms: z.infer<typeof syncedFunction>[],
): Promise<StoredFunction[]> {
  const before = await allFunctions();
  const rows: (typeof functions.$inferInsert & Saved)[] = [];
  for (const { id, valves, is_active, is_global, ...form } of forms) {
    const stored = before.find((fn) => fn.id === id);
    try {
      if (stored?.shape.type === "tool") throw badRequest("A toolkit has this id.");
      const columns = await prepare(id, "functions", { ...form, force: Boolean(valves) }, stored);
      const program = { ...toProgram(id, columns.language, form.content), shape: columns.shape };
      const accepted = valves && (await acceptedValues(program, valves, stored?.valves ?? {}));
      if (accepted?.problem) throw badRequest(accepted.problem);
      rows.push({
        id,
        userId: author.id,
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
    const ids = before
      .filter((fn) => fn.shape.type !== "tool" && !forms.some(({ id }) => id === fn.id))
      .map(({ id }) => id);
    await tx.delete(functions).where(inArray(functions.id, ids));
    for (const id of ids) await detach(tx, id);
    for (const row of rows) {
      await tx
        .insert(functions)
        .values(row)
        .onConflictDoUpdate({ target: functions.id, set: { ...row, updatedAt: new Date() } });
      await addRevision(tx, row.id, author.name, row);
    }
    return ids;
  });
  await forgetFunctions(gone);
  return functionsOfKind("functions");
}
