import { randomUUID } from "node:crypto";
import { channel } from "node:diagnostics_channel";
import { join } from "node:path";
import type { DrizzleConfig } from "drizzle-orm";
import type { OpenDatabase } from "./client";
import { vacuumWhatIsDue } from "./embedded/vacuum";

interface Options {
  /** The folder that Sluice is installed in. */
  root: string;
  dataDir: string;
  databaseUrl: string | undefined;
  /** Called when another process changed a topic, and with no topic when news may have been missed. */
  onChange(topic?: string): void;
}

const CHANGES = "sluice_changes";
const MIGRATION_LOCK = 0x51c1ce;

const queries = channel("sluice:query");
const config: DrizzleConfig = { casing: "snake_case", logger: { logQuery: (sql) => queries.publish(sql) } };

/** Opens and migrates the database, and makes it the one that `db()` returns. */
export async function openDatabase(options: Options): Promise<OpenDatabase> {
  const migrationsFolder = join(options.root, "db", "migrations");
  globalThis.sluiceDatabase = options.databaseUrl
    ? await openServer(options.databaseUrl, migrationsFolder, options.onChange)
    : await openEmbedded(options, migrationsFolder);
  return globalThis.sluiceDatabase;
}

async function openEmbedded({ root, dataDir }: Options, migrationsFolder: string): Promise<OpenDatabase> {
  const { startEmbedded } = await import("./embedded/client");
  const { drizzle } = await import("drizzle-orm/pglite");
  const { migrate } = await import("drizzle-orm/pglite/migrator");
  const client = await startEmbedded(join(root, "dist"), join(dataDir, "database"));
  const db = drizzle({ ...config, client });
  await migrate(db, { migrationsFolder });
  const vacuuming = setInterval(() => vacuumWhatIsDue(client).catch(console.error), 60_000).unref();
  return {
    db,
    announce: async () => {},
    close() {
      clearInterval(vacuuming);
      return client.close();
    },
  };
}

async function openServer(
  url: string,
  migrationsFolder: string,
  onChange: Options["onChange"],
): Promise<OpenDatabase> {
  const { default: postgres } = await import("postgres");
  const { drizzle } = await import("drizzle-orm/postgres-js");
  const { migrate } = await import("drizzle-orm/postgres-js/migrator");
  const connect = (max: number) => postgres(url, { max, onnotice: () => {}, connect_timeout: 10 });

  const migrator = connect(1);
  try {
    await migrator`select pg_advisory_lock(${MIGRATION_LOCK})`;
    await migrate(drizzle(migrator), { migrationsFolder });
  } finally {
    await migrator.end();
  }

  const client = connect(10);
  const self = randomUUID();
  await client.listen(
    CHANGES,
    (payload) => {
      const [sender, topic] = payload.split(" ");
      if (sender !== self) onChange(topic);
    },
    () => onChange(),
  );
  return {
    db: drizzle(client, config),
    announce: async (topic) => void (await client.notify(CHANGES, `${self} ${topic}`)),
    close: () => client.end({ timeout: 5 }),
  };
}
