// This process's figures, for Prometheus.
import { timingSafeEqual } from "node:crypto";
import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";
import { keyedHash } from "@/lib/core/crypto";
import { notFound, SluiceError } from "@/lib/core/errors";
import { settings } from "@/lib/core/settings";
import { singleton } from "@/lib/core/singleton";
import { healthOf } from "@/lib/functions/health";
import { allFunctions } from "@/lib/functions/registry";
import { runningTurns } from "@/lib/turn/running";
import type { Turn } from "@/lib/turn/turn";

const buckets = [0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10, 30, 120];

function create() {
  const registry = new Registry();
  const registers = [registry];
  collectDefaultMetrics({ register: registry });
  const seconds = (name: string, help: string, labelNames: string[]): Histogram =>
    new Histogram({ name: `sluice_${name}_seconds`, help, labelNames, buckets, registers });
  new Gauge({
    name: "sluice_running_turns",
    help: "Turns that have begun and not ended.",
    registers,
    collect() {
      this.set(runningTurns.size);
    },
  });
  new Counter({
    name: "sluice_function_restarts_total",
    help: "Hosts that were replaced because they had died or were stuck.",
    labelNames: ["function"],
    registers,
    async collect() {
      const all = await allFunctions().catch(() => []);
      this.reset();
      for (const { id } of all) this.inc({ function: id }, healthOf(id).restarts);
    },
  });
  return {
    registry,
    turns: seconds("turn", "Whole turns.", ["source", "outcome"]),
    functions: seconds("function", "Calls to functions. A round's chunks count as one.", [
      "function",
      "hook",
      "outcome",
    ]),
    rounds: seconds("connection", "Calls to providers.", ["connection", "outcome"]),
    tokens: new Counter({
      name: "sluice_connection_tokens_total",
      help: "Tokens of replies' turns, as providers have reported them.",
      labelNames: ["connection", "kind"],
      registers,
    }),
  };
}

const metrics = (): ReturnType<typeof create> => singleton("metrics", create);

export function measureTurn({ trace, model, usage }: Turn, source: string): void {
  if (!settings().METRICS_TOKEN) return;
  const { turns, functions, rounds, tokens } = metrics();
  const connection = model?.offering.connection?.name;
  if (trace.ending) turns.observe({ source, outcome: trace.ending.outcome }, trace.ending.ms / 1000);
  for (const { kind, name, fn, ms, outcome: exact } of trace.steps) {
    // Whether a hook changed anything is known only while traces are kept.
    const outcome = exact === "changed" || exact === "unchanged" ? "done" : exact;
    const hook = { hook: name, round: "pipe", tool: "tool", retrieval: "" }[kind];
    if (fn) functions.observe({ function: fn, hook, outcome }, ms / 1000);
    else if (kind === "round" && connection) rounds.observe({ connection, outcome }, ms / 1000);
  }
  for (const kind of ["prompt", "completion"]) {
    const count = usage?.[`${kind}_tokens`];
    if (connection && typeof count === "number" && count > 0) tokens.inc({ connection, kind }, count);
  }
}

export async function metricsFor(token: string): Promise<Response> {
  const { METRICS_TOKEN } = settings();
  if (!METRICS_TOKEN) throw notFound("The route");
  if (!timingSafeEqual(keyedHash("metrics", token), keyedHash("metrics", METRICS_TOKEN)))
    throw new SluiceError(401, "unauthorized", "Send METRICS_TOKEN as a Bearer token.");
  const { registry } = metrics();
  return new Response(await registry.metrics(), { headers: { "content-type": registry.contentType } });
}
