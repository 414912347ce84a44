// A thread beside the function's own, so it still runs while a hook spins. It enforces the memory cap,
// which V8's heap limit does not do for buffers, and ends the host if the server is gone.
import { writeSync } from "node:fs";
import { workerData } from "node:worker_threads";
import { OUT_OF_MEMORY } from "../protocol";

const { megabytes, server } = workerData as { megabytes: number; server: number };

function end(): void {
  process.kill(process.platform === "win32" ? process.pid : -process.pid, "SIGKILL");
}

setInterval(() => {
  if (process.ppid !== server) end();
  if (process.memoryUsage.rss() < megabytes * 1024 * 1024) return;
  try {
    writeSync(2, `${OUT_OF_MEMORY}\n`);
  } finally {
    end();
  }
}, 100);
