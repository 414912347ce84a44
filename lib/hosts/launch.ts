import type { ChildProcess } from "node:child_process";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { settings } from "@/lib/core/settings";
import { singleton } from "@/lib/core/singleton";
import { startProcess } from "./process";
import type { Language } from "./protocol";
import { pythonFile, pythonFor } from "./python/environment";

/** By function: what is being done before its host can start, such as a line from the installer. */
export const progress = singleton("host-progress", () => new Map<string, string>());

/** A function's working folder. */
export function folderOf(id: string): string {
  return join(/* turbopackIgnore: true */ settings().DATA_DIR, "functions", id);
}

/** Starts an empty host that can run this source, in the folder of `place`. */
export async function launch(
  id: string,
  place: string,
  language: Language,
  source: string,
): Promise<ChildProcess> {
  const [command, ...args] = await commandFor(id, language, source);
  const cwd = folderOf(place);
  await mkdir(cwd, { recursive: true });
  // A group of its own: Ctrl-C does not reach it, and what it starts ends with it.
  const detached = process.platform !== "win32";
  const megabytes = String(settings().FUNCTION_MEMORY_MB);
  return startProcess(
    command,
    [...args, megabytes],
    { cwd, detached, stdio: Array(6).fill("pipe") },
    { DATA_DIR: cwd },
  );
}

async function commandFor(id: string, language: Language, source: string): Promise<[string, ...string[]]> {
  if (language === "python") {
    const python = await pythonFor(source, (line) => progress.set(id, line)).finally(() =>
      progress.delete(id),
    );
    return [python, "-X", "utf8", pythonFile("main.py")];
  }
  const { root, FUNCTION_MEMORY_MB } = settings();
  // The heap's limit makes V8 collect garbage well before the host reaches its own.
  const heap = `--max-old-space-size=${Math.floor(FUNCTION_MEMORY_MB * 0.75)}`;
  return [
    process.execPath,
    heap,
    "--max-semi-space-size=4",
    join(/* turbopackIgnore: true */ root, "dist", "host", "main.js"),
  ];
}
