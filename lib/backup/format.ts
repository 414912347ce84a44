// A backup is gzipped lines of JSON: a header, then batches of rows, then an end. Each value is as
// PostgreSQL writes it as text. Tables come after those that they refer to.
import { sql } from "drizzle-orm";
import { z } from "zod";
import type { Database } from "@/db/client";

export const header = z.object({
  sluice_backup: z.literal(1),
  /** How many migrations the database had. A restore applies these, adds the rows, and applies the rest. */
  migrations: z.int().min(1),
  /** The mark of the secret that its keys and valves are encrypted with. */
  secret: z.string(),
});

export const batch = z.object({
  table: z.string(),
  columns: z.array(z.string()),
  rows: z.array(z.array(z.string().nullable())),
});

export const end = z.object({ total_rows: z.int() });

export interface Table {
  name: string;
  /** By column. */
  types: Record<string, string>;
}

/** The two drivers wrap rows differently. */
export async function rowsOf<T>(tx: Database, query: Parameters<Database["execute"]>[0]): Promise<T[]> {
  const result = (await tx.execute(query)) as T[] | { rows: T[] };
  return "rows" in result ? result.rows : result;
}

export async function tablesIn(tx: Database): Promise<Table[]> {
  const all = await rowsOf<Table & { parents: string[] }>(
    tx,
    sql`select relname as name,
      (select json_object_agg(attname, format_type(atttypid, atttypmod) order by attnum) from pg_attribute
        where attrelid = t.oid and attnum > 0 and not attisdropped) as types,
      (select coalesce(json_agg(confrelid::regclass::text), '[]') from pg_constraint
        where conrelid = t.oid and contype = 'f' and confrelid <> t.oid) as parents
      from pg_class t where relkind = 'r' and relnamespace = current_schema()::regnamespace order by relname`,
  );
  const ordered = new Set<Table>();
  const add = (table: (typeof all)[number]): void => {
    for (const parent of all.filter(({ name }) => table.parents.includes(name))) add(parent);
    ordered.add(table);
  };
  all.forEach(add);
  return [...ordered];
}

export function countMigrations(tx: Database): Promise<number> {
  return tx.$count(sql`drizzle.__drizzle_migrations`);
}
