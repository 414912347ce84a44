import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

export interface Child {
  url: string;
  process: ChildProcess;
  /** From its start to its first answer. */
  readyMs: number;
  stop(): Promise<unknown>;
}

const started = new Set<ChildProcess>();
process.on("exit", () => {
  for (const child of started) child.kill();
});

/** In a child: listens where its parent has told it to. */
export function listen(server: Server): void {
  server.listen({ port: Number(process.env.PORT), host: "127.0.0.1", backlog: 4096 });
}

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

/** Starts a server with `PORT` set, also where an argument has `$PORT`, and waits until it answers. */
export async function start(
  [command = "", ...args]: string[],
  env: Record<string, string> = {},
): Promise<Child> {
  const PORT = String(await freePort());
  const url = `http://127.0.0.1:${PORT}`;
  const began = performance.now();
  const child = spawn(
    command,
    args.map((arg) => arg.replace("$PORT", PORT)),
    {
      env: { ...process.env, ...env, PORT },
      stdio: ["ignore", "ignore", process.env.BENCH_VERBOSE ? "inherit" : "ignore"],
    },
  );
  const exited = once(child, "exit");
  started.add(child);
  while (
    !(await fetch(`${url}/health`).then(
      (response) => response.arrayBuffer(),
      () => undefined,
    ))
  ) {
    if (child.exitCode !== null)
      throw new Error(`${command} ${args[0]} has exited. BENCH_VERBOSE=1 shows why.`);
    await sleep(20);
  }
  function stop(): Promise<unknown> {
    child.kill();
    return exited;
  }
  return { url, process: child, readyMs: performance.now() - began, stop };
}

export function childrenOf(pid: number | string | undefined): string[] {
  return readdirSync(`/proc/${pid}/task`).flatMap(
    (task) => readFileSync(`/proc/${pid}/task/${task}/children`, "utf8").match(/\d+/g) ?? [],
  );
}

/** Sums something that Linux reports over a process and all that it has started. */
function overTree(pid: number | string | undefined, read: (folder: string) => number): number {
  try {
    return childrenOf(pid).reduce((sum, child) => sum + overTree(child, read), read(`/proc/${pid}`));
  } catch {
    return 0;
  }
}

/** In microseconds. */
export function cpuTime({ process }: Pick<Child, "process">): number {
  return overTree(process.pid, (folder) => {
    const ticks = readFileSync(`${folder}/stat`, "utf8")
      .replace(/^.*\) /s, "")
      .split(" ")
      .slice(11, 15);
    return ticks.reduce((sum, count) => sum + Number(count), 0) * 10_000;
  });
}

/** Proportional set size, in megabytes. */
export function memory({ process }: Child): number {
  return overTree(
    process.pid,
    (folder) => Number(/^Pss:\s+(\d+)/m.exec(readFileSync(`${folder}/smaps_rollup`, "utf8"))?.[1]) / 1024,
  );
}
