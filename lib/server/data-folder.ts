import { createHash, randomBytes } from "node:crypto";
import { once } from "node:events";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";

/**
 * Creates the data folder and claims it for this process, because two embedded databases on one
 * folder lose rows. The claim is a listening socket: it ends with the process, however that ends.
 * Each process binds its own before it looks for others, so two that start together cannot both win.
 */
export async function claimDataFolder(folder: string): Promise<void> {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const taken = new Error(
    `Another Sluice is already using the data folder ${folder}. Stop it, or set DATA_DIR to another folder.`,
  );
  const claim = createServer((socket) => socket.destroy()).unref();

  if (process.platform === "win32") {
    claim.listen(`\\\\.\\pipe\\sluice-${createHash("sha256").update(realpathSync(folder)).digest("hex")}`);
    await once(claim, "listening").catch(() => Promise.reject(taken));
    return;
  }

  const own = `claim-${randomBytes(6).toString("hex")}.sock`;
  await once(
    inFolder(folder, () => claim.listen(own)),
    "listening",
  );
  process.on("exit", () => rmSync(join(folder, own), { force: true }));
  for (const name of readdirSync(folder)) {
    if (name === own || !/^claim-.*\.sock$/.test(name)) continue;
    const probe = inFolder(folder, () => connect(name));
    const abandoned = await once(probe, "connect").then(
      () => false,
      ({ code }: NodeJS.ErrnoException) => code === "ECONNREFUSED" || code === "ENOENT",
    );
    probe.destroy();
    if (!abandoned) throw taken;
    rmSync(join(folder, name), { force: true });
  }
}

/** A socket's path may be about 100 bytes long, so it is given relative to its folder. */
function inFolder<T>(folder: string, work: () => T): T {
  const previous = process.cwd();
  process.chdir(folder);
  try {
    return work();
  } finally {
    process.chdir(previous);
  }
}

export function readSecret(folder: string): string | undefined {
  const file = join(folder, "secret");
  return (existsSync(file) && readFileSync(file, "utf8").trim()) || undefined;
}

export function readOrCreateSecret(folder: string): string {
  const known = readSecret(folder);
  const secret = known ?? randomBytes(32).toString("base64url");
  if (!known) writeFileSync(join(folder, "secret"), secret, { mode: 0o600, flush: true });
  return secret;
}
