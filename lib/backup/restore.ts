import { cpSync, createReadStream, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import { eq, sql } from "drizzle-orm";
import type { z } from "zod";
import { type Database, db } from "@/db/client";
import { storedValues, users } from "@/db/schema";
import { tryParse } from "@/lib/core/json";
import { createVectorTable } from "@/lib/retrieval/vectors";
import { batch, countMigrations, end, header, rowsOf, type Table, tablesIn } from "./format";

type Header = z.infer<typeof header>;

const damaged = (file: string): Error =>
  new Error(`${file} is not a Sluice backup, or is damaged or cut short.`);

async function* linesOf(file: string): AsyncGenerator<unknown> {
  const input = pipeline(createReadStream(file), createGunzip(), () => {});
  try {
    for await (const line of createInterface({ input })) yield tryParse(line);
  } catch (error) {
    throw (error as NodeJS.ErrnoException).code?.startsWith("Z_") ? damaged(file) : error;
  } finally {
    input.destroy();
  }
}

export async function readHeader(file: string): Promise<Header> {
  for await (const line of linesOf(file)) {
    const { data } = header.safeParse(line);
    if (data) return data;
    break;
  }
  throw damaged(file);
}

/** A temporary copy of the migrations, with only those that the backup's database had. */
export function migrationsOf({ migrations }: Header, all: string): string {
  const journal = JSON.parse(readFileSync(join(all, "meta", "_journal.json"), "utf8")) as {
    entries: unknown[];
  };
  if (migrations > journal.entries.length)
    throw new Error("The backup is from a later Sluice. Upgrade this one first.");
  const folder = mkdtempSync(join(tmpdir(), "sluice-migrations-"));
  cpSync(all, folder, { recursive: true });
  const entries = journal.entries.slice(0, migrations);
  writeFileSync(join(folder, "meta", "_journal.json"), JSON.stringify({ ...journal, entries }));
  return folder;
}

/** Adds all of a backup to a database without accounts, or nothing. */
export async function restoreBackup(
  file: string,
  { migrations }: Header,
): Promise<{ rows: number; withoutVectors: boolean }> {
  if ((await db().$count(users)) || (await countMigrations(db())) !== migrations)
    throw new Error("This database is in use. Restore into a new data folder, or into an empty database.");
  return db().transaction(async (tx) => {
    const hasVectors = await tx.transaction(createVectorTable).then(
      () => true,
      () => false,
    );
    const tables = await tablesIn(tx);
    await tx.delete(storedValues);
    let rows = 0;
    let total: number | undefined;
    for await (const line of linesOf(file)) {
      const { data } = batch.safeParse(line);
      total = end.safeParse(line).data?.total_rows;
      if (!data) continue;
      rows += data.rows.length;
      if (data.table === "vectors" && !hasVectors) continue;
      await insert(
        tx,
        tables.find(({ name }) => name === data.table),
        data,
      );
    }
    if (total !== rows) throw damaged(file);
    await continueSequences(tx);
    const setting = sql`${eq(storedValues.scope, "settings")} and ${eq(storedValues.key, "embedding")} and value <> 'null'`;
    const dropped = hasVectors ? [] : await tx.delete(storedValues).where(setting).returning();
    return { rows, withoutVectors: dropped.length > 0 };
  });
}

async function insert(tx: Database, table: Table | undefined, given: z.infer<typeof batch>): Promise<void> {
  if (!table || !given.columns.every((column) => Object.hasOwn(table.types, column)))
    throw new Error(`The backup's table "${given.table}" does not fit this database.`);
  const names = given.columns.map((column) => sql.identifier(column));
  const values = given.columns.map((column, i) => sql.raw(`(given ->> ${i})::${table.types[column]}`));
  await tx.execute(sql`insert into ${sql.identifier(table.name)} (${sql.join(names, sql`, `)})
    select ${sql.join(values, sql`, `)} from jsonb_array_elements(${JSON.stringify(given.rows)}::text::jsonb) as given`);
}

async function continueSequences(tx: Database): Promise<void> {
  const statements = await rowsOf<{ text: string }>(
    tx,
    sql`select format('select setval(%L, max(%I)) from %I',
        pg_get_serial_sequence(quote_ident(table_name), column_name), column_name, table_name) as text
      from information_schema.columns where table_schema = current_schema() and column_default like 'nextval(%'`,
  );
  for (const { text } of statements) await tx.execute(text);
}
