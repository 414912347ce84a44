import { rm } from "node:fs/promises";
import { and, eq, not } from "drizzle-orm";
import { z } from "zod";
import { db } from "@/db/client";
import { functions } from "@/db/schema";
import type { User } from "@/lib/auth/users";
import { changed } from "@/lib/core/cache";
import { notFound, refuseIfChanged, SluiceError } from "@/lib/core/errors";
import { runnable } from "@/lib/core/text";
import { folderOf } from "@/lib/hosts/launch";
import { dropLog, logOf } from "@/lib/hosts/log";
import { type Kind, kindOf, type Shape } from "@/lib/hosts/protocol";
import { functionStore } from "@/lib/hosts/services";
import { grant } from "@/lib/models/access";
import { detach } from "@/lib/models/records";
import { dropHealth } from "./health";
import { describeProgram, withTrialHost } from "./inspect";
import { type FunctionMeta, functionMeta } from "./meta";
import { allFunctions, getFunction, type StoredFunction, toProgram } from "./registry";
import { addRevision, getRevision, type Saved } from "./revisions";
import { detectLanguage, frontmatter, refuseLargeSource } from "./source";
import { rejectedValues } from "./valves";

export const functionForm = z.object({
  name: z.string().trim().min(1, "Enter a name.").max(200),
  content: z.string().regex(/\S/, "Enter the function's source."),
  language: z.enum(["typescript", "python"]).optional(),
  meta: functionMeta.nullish(),
  access_grants: z.array(grant).nullish(),
  /** Save even if the new code rejects stored valves. */
  force: z.boolean().optional(),
  if_version: z.number().optional(),
});

export const newFunctionForm = functionForm.extend({
  id: z
    .string()
    .max(100)
    .regex(/^[\p{L}_][\p{L}\p{N}_-]*$/u, "Use letters, digits, _ and -, and start with a letter.")
    .toLowerCase(),
});

type Form = z.infer<typeof functionForm>;
type NewFunction = z.infer<typeof newFunctionForm>;

/** A toolkit does nothing until someone selects it, so by default it starts active. */
export async function createFunction(
  author: User,
  kind: Kind,
  form: NewFunction,
  isActive = kind === "tools",
): Promise<StoredFunction> {
  const { id } = form;
  const message = `There is already a function or toolkit with the id "${id}".`;
  const taken = new SluiceError(400, "id_taken", message, { fields: { id: message } });
  if ((await allFunctions()).some((fn) => fn.id === id)) throw taken;
  const columns = await prepare(id, kind, form);
  await db().transaction(async (tx) => {
    const values = { id, userId: author.id, isActive, ...columns, updatedAt: new Date() };
    if (
      !(await tx.insert(functions).values(values).onConflictDoNothing().returning({ id: functions.id }))
        .length
    )
      throw taken;
    await addRevision(tx, id, author.name, columns);
  });
  return saved(id);
}

/** Source that does not load is refused before anything is written, so the stored version runs on. */
export async function updateFunction(author: User, id: string, form: Form): Promise<StoredFunction> {
  const stored = await getFunction(id);
  const columns = await prepare(id, kindOf(stored.shape.type), form, stored);
  await db().transaction(async (tx) => {
    const [row] = await tx
      .select({ at: functions.updatedAt })
      .from(functions)
      .where(eq(functions.id, id))
      .for("update");
    if (!row) throw notFound(`The function "${id}"`);
    refuseIfChanged(form.if_version, row.at.getTime());
    await tx
      .update(functions)
      .set({ ...columns, updatedAt: new Date() })
      .where(eq(functions.id, id));
    await addRevision(tx, id, author.name, columns);
  });
  logOf(id).lastFailure = undefined;
  return saved(id);
}

export const rollbackForm = functionForm
  .pick({ force: true, if_version: true })
  .extend({ number: z.int32() });

/** Saves an earlier revision as the newest, so that this can be undone too. */
export async function rollBack(
  author: User,
  id: string,
  { number, ...options }: z.infer<typeof rollbackForm>,
): Promise<StoredFunction> {
  const { meta, ...revision } = await getRevision(id, number);
  const cleared = Object.fromEntries(Object.keys((await getFunction(id)).meta).map((key) => [key, null]));
  return updateFunction(author, id, { ...revision, ...options, meta: { ...cleared, ...meta } });
}

export async function toggleFunction(id: string, flag: "isActive" | "isGlobal"): Promise<StoredFunction> {
  await db()
    .update(functions)
    .set({ [flag]: not(functions[flag]) })
    .where(eq(functions.id, id));
  return saved(id);
}

export async function deleteFunction(id: string): Promise<void> {
  await getFunction(id);
  await db().transaction(async (tx) => {
    await tx.delete(functions).where(eq(functions.id, id));
    await detach(tx, id);
  });
  await forgetFunctions([id]);
}

/** Call once functions' rows are deleted. */
export async function forgetFunctions(ids: string[]): Promise<void> {
  await changed("functions", "models", "users");
  for (const id of ids) {
    await functionStore(id).clear();
    await rm(folderOf(id), { recursive: true, force: true, maxRetries: 3 });
    dropLog(id);
    dropHealth(id);
  }
}

/** For an `auto` outlet that was caught rewriting text that had been sent. */
export async function switchToHold({ id, source }: StoredFunction): Promise<void> {
  const meta: FunctionMeta = { ...(await getFunction(id)).meta, reply: "hold" };
  await db().transaction(async (tx) => {
    const [row] = await tx
      .update(functions)
      .set({ meta, updatedAt: new Date() })
      .where(and(eq(functions.id, id), eq(functions.content, source)))
      .returning();
    if (row) await addRevision(tx, id, "Sluice", { ...row, meta });
  });
  await changed("functions");
  logOf(id).fail('Its outlet rewrote text that had already been sent, so its reply setting is now "hold".');
}

async function saved(id: string): Promise<StoredFunction> {
  await changed("functions");
  return getFunction(id);
}

type Columns = Saved & { shape: Shape; accessGrants: Form["access_grants"] };

/** Loads the source, and returns what to store for it. */
export async function prepare(
  id: string,
  kind: Kind,
  { name, content, force, ...form }: Form,
  stored?: StoredFunction,
): Promise<Columns> {
  refuseLargeSource(content);
  const language = form.language ?? detectLanguage(content);
  const shape = await withTrialHost(toProgram(id, language, content), async (host) => {
    const found = await describeProgram(host);
    if (kindOf(found.type) !== kind) {
      const message =
        kind === "tools"
          ? "This is not a toolkit. Add it under Functions."
          : "This is a toolkit. Add it under Tools.";
      throw new SluiceError(400, "invalid_source", message);
    }
    const manifest = { ...frontmatter(runnable(content)), ...found.manifest };
    const shape = { ...found, manifest, icon: manifest.icon_url || found.icon };
    const rejected =
      stored && !force && stored.source !== content ? await rejectedValues(host, shape, stored) : [];
    if (rejected.length) {
      throw new SluiceError(
        400,
        "valves_rejected",
        `This code rejects stored valves. ${rejected.join("; ")}`,
      );
    }
    return shape;
  });
  const settings = Object.entries({ ...stored?.meta, ...form.meta }).filter(([, value]) => value !== null);
  const meta: FunctionMeta = {
    ...Object.fromEntries(settings),
    manifest: shape.manifest,
    toggle: shape.toggle,
  };
  meta.description ||= shape.manifest.description ?? "";
  return { name, content, language, shape, meta, accessGrants: form.access_grants };
}
