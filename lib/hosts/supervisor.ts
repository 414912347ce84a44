import { setTimeout as sleep } from "node:timers/promises";
import { keyedHash } from "@/lib/core/crypto";
import { SluiceError } from "@/lib/core/errors";
import { singleton } from "@/lib/core/singleton";
import { runnable } from "@/lib/core/text";
import { countRestart } from "@/lib/functions/health";
import { Host } from "./host";
import { launch } from "./launch";
import { type FunctionLog, logOf } from "./log";
import type { Language } from "./protocol";
import { serveRequest } from "./services";

export interface Program {
  id: string;
  language: Language;
  source: string;
  /** Differs whenever the code does. */
  revision: string;
  /** For a copy that is being tried: the name of its own folder and store, and its own log. */
  trial?: { place: string; log: FunctionLog };
}

export function logFor({ id, trial }: Program): FunctionLog {
  return trial?.log ?? logOf(id);
}

/** A turn's hold on a host. The host is not stopped for a newer revision until it is released. */
export interface Lease {
  host: Promise<Host>;
  release(): void;
}

export const LOAD_LIMIT_MS = 30_000;
/** How long a replaced host may go on serving its turns. */
const DRAIN_MS = 10 * 60_000;
const BACK_OFF_MS = [0, 0, 250, 500, 1000, 2000, 5000];
/** A host that lived this long was not part of a crash loop. */
const HEALTHY_MS = 30_000;

/** Starts a host and loads a program into it. */
export async function startHost(
  program: Program,
  log: FunctionLog,
  onUnfit: (host: Host) => void = () => {},
): Promise<Host> {
  const source = runnable(program.source);
  const place = program.trial?.place ?? program.id;
  const host = new Host(await launch(program.id, place, program.language, source), log, {
    onRequest: (request) => serveRequest(place, request),
    onUnfit,
  });
  all.hosts.add(host);
  try {
    const salt = keyedHash("salt", program.id).toString("base64url");
    const { failure } = await host.call({ type: "load", name: program.id, source, salt }, LOAD_LIMIT_MS);
    if (failure)
      throw new SluiceError(400, "invalid_source", failure.message, { line: failure.line ?? undefined });
    return host;
  } catch (error) {
    stopHost(host);
    throw error;
  }
}

export function stopHost(host: Host): void {
  host.end();
  all.hosts.delete(host);
}

/** One host's life, from the wait before its start until its last turn lets go. */
class Run {
  readonly host: Promise<Host>;
  /** Whether new turns may use it. */
  fit = true;
  private leases = 0;
  private failedAt: number | undefined;
  private readonly bornAt = Date.now();
  /** Hosts in a row that died young before this one. */
  private readonly deaths: number;

  constructor(
    readonly program: Program,
    previous: Run | undefined,
  ) {
    const young = previous?.failedAt !== undefined && previous.failedAt - previous.bornAt < HEALTHY_MS;
    this.deaths = young ? previous.deaths + 1 : 0;
    const backOff = BACK_OFF_MS[Math.min(this.deaths, BACK_OFF_MS.length - 1)] ?? 0;
    const log = logFor(program);
    if (previous?.failedAt !== undefined && !program.trial) countRestart(program.id);
    this.host = sleep(Math.max(0, (previous?.failedAt ?? 0) + backOff - Date.now()))
      .then(() => startHost(program, log, () => this.fail()))
      .catch((error: SluiceError) => {
        this.fail();
        const message = `It could not be loaded: ${error.message}`;
        log.fail(error.details?.line ? `${message} (line ${error.details.line})` : message);
        throw Object.assign(new SluiceError(503, "filter_unavailable", message), { cause: error });
      });
    this.host.catch(() => {});
  }

  lease(): Lease {
    this.leases++;
    return {
      host: this.host,
      release: () => {
        if (--this.leases === 0 && !this.fit) this.stop();
      },
    };
  }

  retire(): void {
    if (!this.fit) return;
    this.fit = false;
    if (this.leases === 0) this.stop();
    else setTimeout(() => this.stop(), DRAIN_MS).unref();
  }

  private fail(): void {
    if (this.fit) this.failedAt = Date.now();
    this.retire();
  }

  private stop(): void {
    this.host.then(stopHost, () => {});
  }
}

const all = singleton("hosts", () => ({ runs: new Map<string, Run>(), hosts: new Set<Host>() }));

/** Leases the program's host, starting one if it has none that is fit. */
export function leaseHost(program: Program): Lease {
  let run = all.runs.get(program.revision);
  if (!run?.fit) {
    run = new Run(program, run);
    all.runs.set(program.revision, run);
  }
  return run.lease();
}

/** Lets every other host finish its turns and exit. */
export function keepOnly(programs: Program[]): void {
  const revisions = new Set(programs.map(({ revision }) => revision));
  for (const { program } of all.runs.values())
    if (!revisions.has(program.revision) && !program.trial) retire(program);
}

/** Lets this program's host finish its turns and exit. Tells whether it had one. */
export function retire({ revision }: Program): boolean {
  all.runs.get(revision)?.retire();
  return all.runs.delete(revision);
}

export function stopAllHosts(): void {
  keepOnly([]);
  all.hosts.forEach(stopHost);
}
