import type { PgDatabase, PgQueryResultHKT } from "drizzle-orm/pg-core";

export type Database = PgDatabase<PgQueryResultHKT>;

export interface OpenDatabase {
  db: Database;
  /** Tells the other Sluice processes on this database that a topic has changed. */
  announce(topic: string): Promise<void>;
  /** Sends texts of under 8,000 bytes to all of them, this one too. They arrive together and in order. */
  broadcast(texts: string[]): Promise<void>;
  close(): Promise<void>;
}

declare global {
  // The server's entry and each of Next's bundles have their own copy of this module.
  var sluiceDatabase: OpenDatabase | undefined;
}

export function database(): OpenDatabase {
  if (!globalThis.sluiceDatabase) throw new Error("The database is not open. Start Sluice with npm start.");
  return globalThis.sluiceDatabase;
}

export function db(): Database {
  return database().db;
}
