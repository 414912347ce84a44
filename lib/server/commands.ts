// What the `sluice` command does besides serving. Each gives what to print.
import { randomBytes } from "node:crypto";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { eq } from "drizzle-orm";
import { db } from "@/db/client";
import { users } from "@/db/schema";
import { email, updateUser } from "@/lib/auth/users";
import { migrationsOf, readHeader, restoreBackup } from "@/lib/backup/restore";
import { writeBackup } from "@/lib/backup/write";
import { changed } from "@/lib/core/cache";
import { messageOf, withoutQuery } from "@/lib/core/errors";
import { configure, settings } from "@/lib/core/settings";
import { addEntry } from "@/lib/monitoring/audit";
import { claimDataFolder, readSecret } from "./data-folder";
import { loadEnvironment } from "./environment";
import { markOfSecret, refuseOtherSecret } from "./secret";
import { openStorage, ownMigrations } from "./storage";

/** The embedded database takes one process at a time. A server's can be used while Sluice runs. */
async function withDatabase<T>(work: () => Promise<T>, migrations?: string): Promise<T> {
  const database = await openStorage(migrations);
  return work().finally(() => database.close());
}

async function claim({ mustExist }: { mustExist: boolean }): Promise<void> {
  const { DATA_DIR, DATABASE_URL } = settings();
  if (DATABASE_URL) return;
  if (mustExist && !existsSync(join(DATA_DIR, "database")))
    throw new Error(
      `There is no database in ${DATA_DIR}. Name the data folder with --data-dir, or set DATABASE_URL.`,
    );
  await claimDataFolder(DATA_DIR);
}

const COMMANDS: Record<string, (argument: string) => Promise<string>> = {
  async backup(file) {
    if (existsSync(file)) throw new Error(`${file} exists already.`);
    await claim({ mustExist: true });
    const rows = await withDatabase(async () => {
      if (!(await db().$count(users))) throw new Error("This database has no accounts. Is it the right one?");
      if (!settings().AUTH_SECRET)
        throw new Error("Set AUTH_SECRET, or name the data folder with --data-dir.");
      await refuseOtherSecret();
      return writeBackup(file, markOfSecret());
    });
    const secret = process.env.AUTH_SECRET ? "AUTH_SECRET" : join(settings().DATA_DIR, "secret");
    return `Saved ${rows} rows in ${file}. A restore also needs ${secret}, which is not in it.`;
  },

  async restore(file) {
    const header = await readHeader(file);
    if (header.secret !== markOfSecret()) {
      throw new Error(
        `The backup's keys and valves are encrypted with another secret, whose mark is ${header.secret}. ` +
          'Set AUTH_SECRET to that of the Sluice that made it, or copy the file "secret" from its data folder into this one.',
      );
    }
    await claim({ mustExist: false });
    const earlier = migrationsOf(header, ownMigrations());
    const { rows, withoutVectors } = await withDatabase(() => restoreBackup(file, header), earlier).finally(
      () => rmSync(earlier, { recursive: true }),
    );
    await withDatabase(async () => {
      await addEntry("", "restored", "");
      // A Sluice may be running on it already.
      await changed("users", "connections", "functions", "models");
    });
    const note = " This database has no pgvector, so the vectors were left out and search goes by words.";
    return `Restored ${rows} rows.${withoutVectors ? note : ""}`;
  },

  async "reset-password"(given) {
    await claim({ mustExist: true });
    return withDatabase(async () => {
      const [user] = await db()
        .select()
        .from(users)
        .where(eq(users.email, email.parse(given)));
      if (!user) {
        const admins = await db().select().from(users).where(eq(users.role, "admin"));
        throw new Error(
          `No account has the address ${given}. The admins are: ${admins.map((one) => one.email).join(", ")}`,
        );
      }
      const password = randomBytes(12).toString("base64url");
      await updateUser(user.id, { password });
      await addEntry("", "userChanged", user.email, "password");
      return `The new password for ${user.email} is ${password}`;
    });
  },
};

export async function runCommand(root: string, name: string, argument: string): Promise<never> {
  try {
    const environment = loadEnvironment();
    configure({
      ...environment,
      root,
      AUTH_SECRET: environment.AUTH_SECRET ?? readSecret(environment.DATA_DIR) ?? "",
    });
    console.log(await COMMANDS[name]?.(argument));
    process.exit(0);
  } catch (error) {
    console.error(messageOf(withoutQuery(error)));
    process.exit(1);
  }
}
