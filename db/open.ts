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
  onBroadcast(text: string): void;
  /** Stands for the secret. All processes on a server's database must have the same. */
  mark: string;
  migrationsFolder: string;
}

const CHANGES = "sluice_changes";
const BROADCASTS = "sluice_broadcasts";
const MIGRATION_LOCK = 0x51c1ce;

const queries = channel("sluice:query");
const config: DrizzleConfig = { casing: "snake_case", logger: { logQuery: (sql) => queries.publish(sql) } };

/** Opens and migrates the database, and makes it the one that `db()` returns. */
export async function openDatabase(options: Options): Promise<OpenDatabase> {
  globalThis.sluiceDatabase = options.databaseUrl
    ? await openServer(options.databaseUrl, options)
    : await openEmbedded(options);
  return globalThis.sluiceDatabase;
}

async function openEmbedded({ root, dataDir, migrationsFolder }: Options): Promise<OpenDatabase> {
  const { startEmbedded } = await import("./embedded/client");
  const { drizzle } = await import("drizzle-orm/pglite");
  const { migrate } = await import("drizzle-orm/pglite/migrator");
  const client = await startEmbedded(join(root, "dist"), join(dataDir, "database"));
  const db = drizzle({ ...config, client });
  await migrate(db, { migrationsFolder });
  const vacuuming = setInterval(() => vacuumWhatIsDue(client).catch(() => {}), 60_000).unref();
  return {
    db,
    announce: async () => {},
    broadcast: async () => {},
    close() {
      clearInterval(vacuuming);
      return client.close();
    },
  };
}

async function openServer(
  url: string,
  { migrationsFolder, onChange, onBroadcast, mark }: Options,
): Promise<OpenDatabase> {
  const { default: postgres } = await import("postgres");
  const { drizzle } = await import("drizzle-orm/postgres-js");
  const { migrate } = await import("drizzle-orm/postgres-js/migrator");
  const connect = (max: number, application_name: string) =>
    postgres(url, {
      max,
      onnotice: () => {},
      connect_timeout: 10,
      backoff: () => 0.2,
      connection: { application_name },
    });
  const name = `sluice ${mark}`;
  const [migrator, client] = [connect(1, "sluice"), connect(10, name)];
  const self = randomUUID();
  try {
    await migrator`select pg_advisory_lock(${MIGRATION_LOCK})`;
    const others = await migrator`select from pg_stat_activity
      where datname = current_database() and application_name like 'sluice %' and application_name <> ${name}`;
    if (others.length)
      throw new Error(
        "Another Sluice is using it with another secret. Set AUTH_SECRET to the same value for all.",
      );
    await migrate(drizzle(migrator), { migrationsFolder });
    await client.listen(BROADCASTS, onBroadcast);
    await client.listen(
      CHANGES,
      (payload) => {
        const [sender, topic] = payload.split(" ");
        if (sender !== self) onChange(topic);
      },
      () => onChange(),
    );
  } finally {
    await migrator.end();
  }

  return {
    db: drizzle(client, config),
    broadcast: async (texts) =>
      void (await client`select pg_notify(${BROADCASTS}, unnest(string_to_array(${texts.join("\n")}, chr(10))))`),
    announce: async (topic) => void (await client.notify(CHANGES, `${self} ${topic}`)),
    close: () => client.end({ timeout: 5 }),
  };
}
