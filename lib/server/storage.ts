import { join } from "node:path";
import type { OpenDatabase } from "@/db/client";
import { openDatabase } from "@/db/open";
import { forget } from "@/lib/core/cache";
import { messageOf } from "@/lib/core/errors";
import { receivePiece } from "@/lib/core/peers";
import { settings } from "@/lib/core/settings";
import { markOfSecret } from "./secret";

export function ownMigrations(): string {
  return join(settings().root, "db", "migrations");
}

/** Opens the database that the settings name. */
export function openStorage(migrationsFolder = ownMigrations()): Promise<OpenDatabase> {
  const { root, DATA_DIR: dataDir, DATABASE_URL: databaseUrl } = settings();
  const listeners = { onChange: forget, onBroadcast: receivePiece };
  return openDatabase({
    root,
    dataDir,
    databaseUrl,
    migrationsFolder,
    mark: markOfSecret(),
    ...listeners,
  }).catch((error) => {
    const which = databaseUrl ? "The database at DATABASE_URL" : `The database in ${dataDir}`;
    throw new Error(`${which} could not be opened: ${messageOf(error.cause ?? error) || error.code}`);
  });
}
