import { type ChildProcess, spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";

export interface Child {
  url: string;
  process: ChildProcess;
}

/** In a child: listens on loopback, and tells the parent where. */
export function listen(server: Server): void {
  server.listen(0, "127.0.0.1", () =>
    console.log(`http://127.0.0.1:${(server.address() as AddressInfo).port}`),
  );
}

/** Starts a Node program, and waits for the address that it prints. */
export function start(args: string[], env: Record<string, string> = {}): Promise<Child> {
  const child = spawn(process.execPath, args, {
    env: { ...process.env, ...env },
    stdio: ["ignore", "pipe", "inherit"],
  });
  return new Promise((resolve, reject) => {
    child.on("exit", () => reject(new Error(`${args[0]} has exited.`)));
    child.stdout.on("data", (text) => {
      const url = /http:\/\/[\d.:]+/.exec(String(text))?.[0];
      if (url) resolve({ url, process: child });
    });
  });
}

/** The CPU time of a process and of those that it has started, in microseconds. Linux only. */
export function cpuTime(pid: number | string | undefined): number {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, "utf8")
    .replace(/^.*\) /s, "")
    .split(" ")
    .slice(11);
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").match(/\d+/g) ?? [];
  return children.reduce((sum, child) => sum + cpuTime(child), (Number(user) + Number(system)) * 10_000);
}
