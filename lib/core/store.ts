import { and, eq, gt, isNull, lte, or, type SQL, sql } from "drizzle-orm";
import { db } from "@/db/client";
import { storedValues as table } from "@/db/schema";
import { badRequest } from "./errors";

export interface Expiry {
  /** Seconds until the value is forgotten. */
  ttl?: number;
}

const now = sql`now()`;
const target = [table.scope, table.key];
const expiry = (ttl: number | undefined): SQL | null =>
  ttl === undefined ? null : sql`now() + make_interval(secs => ${ttl})`;

/** JSON values in the database, under a scope of their own. */
export class Store {
  constructor(private readonly scope: string) {}

  async get(key: string): Promise<unknown> {
    const [row] = await db()
      .select({ value: table.value })
      .from(table)
      .where(and(this.at(key), or(isNull(table.expiresAt), gt(table.expiresAt, now))));
    return row && JSON.parse(row.value);
  }

  async set(key: string, value: unknown, { ttl }: Expiry = {}): Promise<void> {
    const set = { value: JSON.stringify(value ?? null), expiresAt: expiry(ttl) };
    await db()
      .insert(table)
      .values({ scope: this.scope, key, ...set })
      .onConflictDoUpdate({ target, set });
  }

  /** Adds `by` atomically and returns the sum. `ttl` counts from the first increment. */
  async increment(key: string, { ttl, by = 1 }: Expiry & { by?: number } = {}): Promise<number> {
    const expired = lte(table.expiresAt, now);
    const [row] = await db()
      .insert(table)
      .values({ scope: this.scope, key, value: String(by), expiresAt: expiry(ttl) })
      .onConflictDoUpdate({
        target,
        set: {
          value: sql`case when ${expired} then excluded.value
            else (${table.value}::numeric + excluded.value::numeric)::text end`,
          expiresAt: sql`case when ${expired} then excluded.expires_at else ${table.expiresAt} end`,
        },
        setWhere: or(expired, sql`${table.value} ~ '^-?[0-9]'`),
      })
      .returning({ value: table.value });
    if (!row) throw badRequest(`The stored value "${key}" is not a number.`);
    return Number(row.value);
  }

  async delete(key: string): Promise<void> {
    await db().delete(table).where(this.at(key));
  }

  async clear(): Promise<void> {
    await db().delete(table).where(eq(table.scope, this.scope));
  }

  private at(key: string): SQL | undefined {
    return and(eq(table.scope, this.scope), eq(table.key, key));
  }
}

export async function deleteExpiredValues(): Promise<void> {
  await db().delete(table).where(lte(table.expiresAt, now));
}
