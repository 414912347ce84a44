import { messageOf } from "@/lib/core/errors";
import { LIMITS } from "@/lib/core/limits";
import { readArguments } from "@/lib/tools/arguments";
import { cut, toResult } from "@/lib/tools/result";
import type { CallRecord, Tool } from "@/lib/tools/types";
import type { Turn } from "./turn";

type Change = Partial<CallRecord>;

const NOBODY_TO_ASK =
  "This tool needs the user's approval, and they cannot be asked here, so it was not run.";
const DENIED = "The user denied this call, so it was not run. Do not try it again unless they ask.";

/** Runs a round's calls at once. Whatever goes wrong with one becomes its result. Rejects only on Stop. */
export async function runCalls(
  turn: Turn,
  tools: Map<string, Tool>,
  calls: CallRecord[],
  onChange: (call: CallRecord) => Promise<void>,
): Promise<void> {
  const running = calls.map(async (call, i) => {
    const update = (change: Change): Promise<void> => onChange(Object.assign(call, change));
    const tool = tools.get(call.name);
    // A name that the model made up is its text.
    const step = turn.trace.begin("tool", tool ? call.name : "?", tool?.source);
    let failure: unknown;
    try {
      if (i >= LIMITS.toolCallsPerRound)
        throw new Error(`No more than ${LIMITS.toolCallsPerRound} tools can be called at once.`);
      if (!tool)
        throw new Error(
          `The tool "${call.name}" was not found, or cannot be run here. Available: ${[...tools.keys()].join(", ") || "none"}.`,
        );
      await update(await runCall(turn, tool, call, update));
    } catch (error) {
      failure = error;
      await update(
        turn.stopReason
          ? { state: "interrupted" }
          : { state: "failed", result: cut(`Error: ${messageOf(error)}`) },
      );
    }
    turn.trace.end(step, failure);
    if (call.ms !== undefined) {
      // Without the wait for approval.
      step.at += Math.max(0, step.ms - call.ms);
      step.ms = call.ms;
    }
    if (call.state === "denied") step.outcome = "refused";
    turn.trace.note(step, { before: call.arguments, after: call.result });
  });
  await Promise.all(running);
  turn.throwIfStopped();
}

async function runCall(
  turn: Turn,
  tool: Tool,
  call: CallRecord,
  update: (change: Change) => Promise<void>,
): Promise<Change> {
  const args = readArguments(tool, call.arguments);
  const { screen, signal } = turn.input;
  if (tool.needsApproval) {
    if (!screen) return { state: "denied", result: NOBODY_TO_ASK };
    await update({ state: "waiting" });
    const allowed = await turn.unlessStopped(
      screen.approve({ callId: call.id, name: call.name, arguments: JSON.stringify(args, null, 2) }, signal),
    );
    if (!allowed) return { state: "denied", result: DENIED };
    await update({ state: "running" });
  }

  turn.throwIfStopped();
  const began = performance.now();
  const output = await turn.unlessStopped(tool.execute(args)).finally(() => {
    call.ms = Math.round(performance.now() - began);
  });
  const { text, images } = toResult(output);
  if (images.length)
    await screen?.show({ type: "files", data: { files: images.map((url) => ({ type: "image", url })) } });
  return { state: "done", result: text, embeds: output.embeds };
}
