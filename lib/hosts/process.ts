import type { ChildProcess, SpawnOptions } from "node:child_process";
import { once } from "node:events";
import type { Readable } from "node:stream";
import { readLines } from "./lines";

// Turbopack would try to bundle what an imported `spawn` starts.
const { spawn } = process.getBuiltinModule("node:child_process");

const WITHHELD =
  /^(AUTH_|OIDC_|METRICS_TOKEN$|NEXT|__NEXT|PG[A-Z]|POSTGRES_|OPENAI_API_|DATABASE_URL$|DATA_DIR$|NODE_OPTIONS$)/;

/** Starts a process that has none of Sluice's secrets in its environment. */
export function startProcess(
  command: string,
  args: string[],
  options: Omit<SpawnOptions, "env">,
  more: Record<string, string> = {},
): ChildProcess {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !WITHHELD.test(name)));
  return spawn(command, args, { ...options, env: { ...env, ...more } as NodeJS.ProcessEnv });
}

interface RunOptions {
  input?: string;
  onLine?(line: string): void;
  limitMs?: number;
}

/** Runs a program to its end, and gives what it printed. A failure has its last lines of errors. */
export async function runProgram(
  command: string,
  args: string[],
  { input, onLine, limitMs = 60_000 }: RunOptions = {},
): Promise<string> {
  const child = startProcess(command, args, { timeout: limitMs, killSignal: "SIGKILL" });
  const collect = (stream: Readable | null): string[] => {
    const lines: string[] = [];
    readLines(stream as Readable, (line) => {
      if (!line.trim()) return;
      lines.push(line);
      onLine?.(line.trim());
    });
    return lines;
  };
  const [output, errors] = [collect(child.stdout), collect(child.stderr)];
  child.stdin?.on("error", () => {}).end(input);
  const [code] = await once(child, "close");
  if (code === 0) return output.join("\n");
  throw new Error(code === null ? "It took too long." : errors.slice(-4).join("\n").slice(-1500));
}

/** Ends a host with all that it has started. */
export function kill(child: ChildProcess): void {
  try {
    if (child.pid) process.kill(-child.pid, "SIGKILL");
  } catch {
    child.kill("SIGKILL");
  }
}
