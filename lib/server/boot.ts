// These hear from other processes, which begin to tell before Next has loaded any route.
import "@/lib/api/delivered";
import "@/lib/chats/channel";
import { indexChats } from "@/lib/chats/search";
import { onChange } from "@/lib/core/cache";
import { logFault } from "@/lib/core/errors";
import { writeLog } from "@/lib/core/log";
import { joinPeers } from "@/lib/core/peers";
import { configure, type Environment } from "@/lib/core/settings";
import { deleteExpiredValues } from "@/lib/core/store";
import { resumeIndexing } from "@/lib/files/indexing";
import { syncHosts } from "@/lib/functions/sync-hosts";
import { stopAllHosts } from "@/lib/hosts/supervisor";
import { refreshCatalogs } from "@/lib/providers/catalog";
import { indexVectors } from "@/lib/retrieval/vectors";
import { deleteOldTraces, writeTraces } from "@/lib/traces/store";
import { stopTurnsOfBarredUsers } from "@/lib/turn/running";
import { claimDataFolder, readOrCreateSecret } from "./data-folder";
import { refuseOtherSecret } from "./secret";
import { openStorage } from "./storage";

/** Starts everything but the HTTP server, and returns the function that stops it again. */
export async function boot(root: string, environment: Environment): Promise<() => Promise<void>> {
  const { DATA_DIR: dataDir } = environment;
  await claimDataFolder(dataDir);
  configure({ ...environment, root, AUTH_SECRET: environment.AUTH_SECRET ?? readOrCreateSecret(dataDir) });

  const database = await openStorage();
  // An admin who has lost the secret may set another, and enter the keys again.
  if (!environment.AUTH_SECRET) await refuseOtherSecret();
  const leavePeers = environment.DATABASE_URL ? joinPeers() : undefined;

  onChange((topic) => {
    if (topic === "users") stopTurnsOfBarredUsers().catch(logFault);
    if (topic === "functions" || topic === "models") syncHosts().catch(logFault);
  });
  syncHosts().catch(logFault);
  refreshCatalogs().catch(logFault);
  resumeIndexing().catch(logFault);
  deleteOldTraces().catch(logFault);
  const cleaning = setInterval(() => {
    deleteExpiredValues().catch(logFault);
    deleteOldTraces().catch(logFault);
    // The embedding model may have been down.
    indexVectors();
  }, 10 * 60_000).unref();

  // A search catches up by itself. This keeps that short.
  const indexing = setInterval(() => indexChats().catch(logFault), 30_000).unref();

  return async () => {
    clearInterval(cleaning);
    clearInterval(indexing);
    stopAllHosts();
    await writeTraces();
    await leavePeers?.();
    writeLog();
    await database.close();
  };
}
