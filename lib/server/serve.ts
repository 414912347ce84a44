import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import next from "next";
import { isLoopback, needsAdmin, setupCode } from "@/lib/auth/setup";
import { messageOf, SluiceError } from "@/lib/core/errors";
import { configure, ownOrigin, settings } from "@/lib/core/settings";
import { setContentPolicy } from "@/lib/http/content-policy";
import { PEER_HEADER } from "@/lib/http/peer";
import { sendError } from "@/lib/http/respond";
import { finishRunningTurns } from "@/lib/turn/running";
import { boot } from "./boot";
import { loadEnvironment } from "./environment";

const SHUTTING_DOWN = new SluiceError(
  503,
  "shutting_down",
  "Sluice is shutting down. Try again in a moment.",
);

export async function serve(options: { root: string; dev: boolean }): Promise<void> {
  try {
    await start(options);
  } catch (error) {
    console.error(`Sluice cannot start. ${messageOf(error)}`);
    process.exit(1);
  }
}

async function start({ root, dev }: { root: string; dev: boolean }): Promise<void> {
  // If the log's reader is gone, Next would log that failure, and the failure to log it, without end.
  for (const output of [process.stdout, process.stderr]) output.on("error", () => {});
  const stop = await boot(root, loadEnvironment());
  const { HOST, PORT } = settings();

  // Longer than the idle time of common clients and proxies, so that they close first.
  const server = createServer({ keepAliveTimeout: 75_000 });
  await once(server.listen({ port: PORT, host: HOST, backlog: 4096 }), "listening").catch((error) => {
    if (error.code !== "EADDRINUSE") throw error;
    throw new Error(`Port ${PORT} is in use. Stop what uses it, or set PORT to another.`);
  });
  const { port } = server.address() as AddressInfo;
  configure({ ...settings(), PORT: port });

  const app = next({ dev, dir: root, hostname: HOST, port, httpServer: server });
  const prepared = app.prepare().then(() => app.getRequestHandler());
  server.on("request", async (request, response) => {
    // A kept-alive connection outlasts `close`, and must bring no new turn.
    if (!server.listening) return sendError(response.setHeader("connection", "close"), SHUTTING_DOWN);
    request.headers[PEER_HEADER] = request.socket.remoteAddress;

    setContentPolicy(request, response, dev);
    (await prepared)(request, response);
  });
  await prepared;

  let stopping = false;
  onStopRequest(async () => {
    if (stopping) return;
    stopping = true;
    server.close();
    await finishRunningTurns(settings().SHUTDOWN_SECONDS * 1000);
    await stop();
    process.exit(0);
  });

  const lines = [`Sluice is running at ${ownOrigin()}`];
  if (await needsAdmin()) {
    const when = isLoopback(HOST) ? "Through a proxy, that" : "That";
    lines.push(`Open it to create the admin account. ${when} takes this setup code: ${setupCode()}`);
  }
  console.log(lines.join("\n"));
}

function onStopRequest(stop: () => void): void {
  process.on("SIGINT", stop).on("SIGTERM", stop);
  // npm hands a signal to the shell that it has put in between, and some shells die without passing it on.
  if (!["start", "dev", "npx"].includes(process.env.npm_lifecycle_event ?? "")) return;
  const parent = process.ppid;
  setInterval(() => process.ppid === parent || stop(), 250).unref();
}
