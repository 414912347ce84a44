import { execFile } from "node:child_process";

/** Runs the `sluice` command, and gives its status and all that it printed. */
export function sluice(
  env: Record<string, string>,
  ...args: string[]
): Promise<{ status: number; output: string }> {
  return new Promise((resolve) =>
    execFile(
      process.execPath,
      ["bin/sluice.js", ...args],
      { env: { ...process.env, AUTH_SECRET: "", DATABASE_URL: "", ...env } },
      (error, stdout, stderr) => resolve({ status: Number(error?.code ?? 0), output: stdout + stderr }),
    ),
  );
}
