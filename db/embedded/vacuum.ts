import type { PGlite } from "@electric-sql/pglite";

/** The thresholds are those of PostgreSQL's autovacuum, which PGlite does not run. */
const DUE = `select relid::regclass::text as name from pg_stat_user_tables
  where n_dead_tup > 50 + 0.2 * n_live_tup or n_mod_since_analyze > 50 + 0.1 * n_live_tup`;

/** Without this, tables only grow, and queries are planned without statistics. */
export async function vacuumWhatIsDue(client: Pick<PGlite, "query">): Promise<void> {
  const { rows } = await client.query<{ name: string }>(DUE);
  for (const { name } of rows) await client.query(`vacuum (analyze) ${name}`);
}
