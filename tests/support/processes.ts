import { spawnSync } from "node:child_process";

export const isRunning = (pid: number) =>
  /^\s*[^Z\s]/.test(spawnSync("ps", ["-o", "stat=", "-p", String(pid)]).stdout.toString());

export function descendantsOf(pid: number): number[] {
  const children =
    spawnSync("pgrep", ["-P", String(pid)])
      .stdout.toString()
      .match(/\d+/g) ?? [];
  return children.map(Number).flatMap((child) => [child, ...descendantsOf(child)]);
}
