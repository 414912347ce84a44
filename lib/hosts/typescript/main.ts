// The TypeScript host: a process that runs one function.
import { Worker } from "node:worker_threads";
import type { Call, Done } from "../protocol";
import { listen, send } from "./channel";
import { announce, batchArrived, runHook } from "./hooks";
import { program } from "./program";
import { Turn } from "./turn";

const turns = new Map<number, Turn>();

async function perform(call: Call & { id: number }): Promise<Omit<Done, "type" | "id">> {
  switch (call.type) {
    case "ping":
    case "options":
      return {};
    case "load":
      program.salt = call.salt;
      return { value: await program.load(call.source) };
    case "describe":
      return { value: await program.describe() };
    case "validate":
      return { value: program.validate(call.kind, call.values) };
    case "models": {
      const { pipes } = program.filter;
      return {
        value:
          typeof pipes === "function"
            ? await pipes({ valves: program.resolve("valves", call.valves) })
            : pipes,
      };
    }
    case "hook": {
      const turn = call.context ? new Turn(call.turn, call.context) : turns.get(call.turn);
      if (!turn) throw new Error("Its valves could not be read for this turn.");
      turns.set(call.turn, turn);
      turn.update(call);
      turn.renewSignal();
      const result = await runHook(call, turn).catch((error) => ({ failure: program.explain(error) }));
      return { ...result, metadata: turn.metadata.changes() };
    }
  }
}

async function answer(call: Call & { id: number }): Promise<void> {
  const { id } = call;
  if (call.type !== "ping" && !(call.type === "hook" && call.hook === "stream")) announce(id);
  try {
    send({ type: "done", id, ...(await perform(call)) });
  } catch (error) {
    send({ type: "done", id, failure: program.explain(error) });
  }
}

// A stray rejection or timer of the function's must not fail the other turns that use it.
process.on("uncaughtException", (error) => {
  const { kind, message, trace } = program.explain(error);
  console.error(`Uncaught ${kind}: ${message}\n${trace ?? ""}`.trimEnd());
});

new Worker(new URL("./guard.js", import.meta.url), {
  workerData: { megabytes: Number(process.argv[2]), server: process.ppid },
  resourceLimits: { maxYoungGenerationSizeMb: 1 },
}).unref();

listen(async (messages) => {
  batchArrived();
  for (const message of messages) {
    if (message.type === "end") {
      turns.get(message.turn)?.pipe?.stop();
      turns.delete(message.turn);
    } else if (message.type === "abort") turns.get(message.turn)?.abort(message.call);
    else {
      void answer(message);
      // Lets a hook that did not wait for anything hand in its result before the next one can block.
      if (messages.length > 1)
        await new Promise((resolve) => queueMicrotask(() => process.nextTick(resolve)));
    }
  }
});
