import { createWriteStream } from "node:fs";
import { rename, rm } from "node:fs/promises";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { getTableName, sql } from "drizzle-orm";
import { type Database, db } from "@/db/client";
import * as schema from "@/db/schema";
import { countMigrations, rowsOf, type Table, tablesIn } from "./format";

/** Of a line, in characters. A single row may be longer. */
const LINE_LENGTH = 4_000_000;

const OWN_TABLES = [...Object.values(schema).map(getTableName), "vectors"];

/** Writes the whole database as it is at one moment. The file appears only once it is complete. */
export async function writeBackup(file: string, secret: string): Promise<number> {
  const draft = `${file}.${process.pid}.part`;
  let total = 0;
  async function* lines(tx: Database): AsyncGenerator<string> {
    // Some readers of lines also break at these two.
    const line = (value: object): string =>
      `${JSON.stringify(value).replaceAll("\u2028", "\\u2028").replaceAll("\u2029", "\\u2029")}\n`;
    yield line({ sluice_backup: 1, migrations: await countMigrations(tx), secret });
    for (const table of (await tablesIn(tx)).filter(({ name }) => OWN_TABLES.includes(name))) {
      for await (const rows of batchesOf(tx, table)) {
        total += rows.length;
        yield line({ table: table.name, columns: Object.keys(table.types), rows });
      }
    }
    yield line({ total_rows: total });
  }
  try {
    await db().transaction(
      (tx) => pipeline(lines(tx), createGzip(), createWriteStream(draft, { mode: 0o600, flush: true })),
      { isolationLevel: "repeatable read", accessMode: "read only" },
    );
    await rename(draft, file);
  } finally {
    await rm(draft, { force: true });
  }
  return total;
}

async function* batchesOf(tx: Database, { name, types }: Table): AsyncGenerator<(string | null)[][]> {
  const values = Object.keys(types).map((column) => sql`${sql.identifier(column)}::text`);
  await tx.execute(sql`declare backup no scroll cursor for
    select json_build_array(${sql.join(values, sql`, `)}) as row from ${sql.identifier(name)}`);
  const fetch = sql.raw(`fetch ${name === "files" ? 1 : 50} from backup`);
  let rows: (string | null)[][] = [];
  let length = 0;
  for (let more = true; more; ) {
    const fetched = await rowsOf<{ row: (string | null)[] }>(tx, fetch);
    more = fetched.length > 0;
    for (const { row } of fetched) {
      rows.push(row);
      for (const value of row) length += value?.length ?? 0;
      if (length < LINE_LENGTH) continue;
      yield rows;
      [rows, length] = [[], 0];
    }
  }
  if (rows.length) yield rows;
  await tx.execute(sql`close backup`);
}
