import type { ChildProcess } from "node:child_process";
import { join } from "node:path";
import { badRequest } from "@/lib/core/errors";
import { settings } from "@/lib/core/settings";
import type { Language } from "./protocol";

// Turbopack would try to bundle what an imported `spawn` starts.
const { spawn } = process.getBuiltinModule("node:child_process");

const WITHHELD = /^(AUTH_|NEXT|__NEXT|PG[A-Z]|POSTGRES_|OPENAI_API_|DATABASE_URL$|DATA_DIR$|NODE_OPTIONS$)/;

/** Starts an empty host for a language. */
export function launch(language: Language): ChildProcess {
  if (language !== "typescript") {
    throw badRequest("This looks like Python, which Sluice cannot run. TypeScript needs a default export.");
  }
  const { root, FUNCTION_MEMORY_MB } = settings();
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !WITHHELD.test(name)));
  const program = join(/* turbopackIgnore: true */ root, "dist", "host", "main.js");
  // The heap's limit makes V8 collect garbage well before the host reaches its own.
  const heap = `--max-old-space-size=${Math.floor(FUNCTION_MEMORY_MB * 0.75)}`;
  return spawn(process.execPath, [heap, "--max-semi-space-size=4", program, String(FUNCTION_MEMORY_MB)], {
    env: env as NodeJS.ProcessEnv,
    stdio: ["ignore", "pipe", "pipe", "pipe", "pipe"],
    // A group of its own: Ctrl-C does not reach it, and what it starts ends with it.
    detached: process.platform !== "win32",
  });
}

export function kill(child: ChildProcess): void {
  try {
    if (child.pid) process.kill(-child.pid, "SIGKILL");
  } catch {
    child.kill("SIGKILL");
  }
}
