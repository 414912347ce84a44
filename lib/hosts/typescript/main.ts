// The TypeScript host: a process that runs one function.
import { Worker } from "node:worker_threads";
import { LIMITS } from "../../core/limits";
import {
  type Call,
  type Done,
  type HookCall,
  type HookParts,
  isFilterHook,
  OUTPUT_LENGTH,
} from "../protocol";
import { listen, send } from "./channel";
import { runHook } from "./hooks";
import { announce, batchArrived, beginning } from "./notices";
import { program } from "./program";
import { TooLarge, within } from "./size";
import { Turn } from "./turn";

const turns = new Map<number, Turn>();

async function perform(call: Exclude<Call, HookCall>): Promise<Omit<Done, "type" | "id">> {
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
  }
}

async function answerHook(call: HookCall & { id: number }, parts: HookParts): Promise<void> {
  const [given, , , caller] = parts;
  const done: Done = { type: "done", id: call.id };
  let json: string | undefined;
  let turn: Turn | undefined;
  beginning(call);
  try {
    turn = call.context ? new Turn(call.turn, call.context, caller) : turns.get(call.turn);
    if (!turn) throw new Error("Its valves could not be read for this turn.");
    turns.set(call.turn, turn);
    turn.update(call, parts);
    const { value, failure, failedAt } = await runHook(call, given ? JSON.parse(given) : undefined, turn);
    json = within(
      call.hook === "tool" ? OUTPUT_LENGTH : LIMITS.hostMessageBytes,
      JSON.stringify(value) ?? "",
    );
    done.failure = failure;
    done.failedAt = failedAt;
    if (json === given && isFilterHook(call.hook)) done.same = true;
  } catch (error) {
    if (error instanceof TooLarge) return send({ ...done, overLimit: error.limit });
    done.failure = program.explain(error);
  }
  done.metadata = turn?.metadata.changes();
  send(done, done.same ? undefined : json);
}

async function answer(call: Exclude<Call, HookCall> & { id: number }): Promise<void> {
  const { id } = call;
  if (call.type !== "ping") announce(id);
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
  for (const { message, parts } of messages) {
    if (message.type === "end") {
      turns.get(message.turn)?.pipe?.stop();
      turns.delete(message.turn);
    } else if (message.type === "abort") turns.get(message.turn)?.abort(message.call);
    else {
      void (message.type === "hook" ? answerHook(message, parts) : answer(message));
      // Lets a hook that did not wait for anything hand in its result before the next one can block.
      if (messages.length > 1)
        await new Promise((resolve) => queueMicrotask(() => process.nextTick(resolve)));
    }
  }
});
