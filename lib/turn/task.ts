import { assemble } from "@/lib/providers/assemble";

import type { Body, Completion, StreamEvent } from "@/lib/sdk/types";
import { defaultsOf, withSystemPrompt } from "./params";
import { prepareRequest } from "./request";
import { Turn } from "./turn";
import type { TurnInput } from "./types";

/** Calls the turn's model for something other than the reply. Only `request` hooks run. */
export async function runTask(turn: Turn, task: string, body: Body): Promise<Completion> {
  return callModel(turn, await prepareRequest(turn, { ...body, stream: false }, task), task);
}

/** The whole answer to a payload that has passed the `request` hooks. */
export async function callModel(turn: Turn, payload: Body, task: string): Promise<Completion> {
  const round = turn.startRound(payload, task);
  turn.round = round;
  const events: StreamEvent[] = [];
  for (;;) {
    const batch = await round.read();
    for (const event of batch.events) events.push(event);
    if (batch.done) return assemble(events);
  }
}

/** `ctx.complete`: a call that a function makes as the user, under the filters of the model that it names. */
export async function completeNested(input: TurnInput, body: Body): Promise<Completion> {
  const turn = new Turn(input);
  try {
    await turn.plan();
    const full = withSystemPrompt(
      { ...defaultsOf(turn.model), ...body },
      turn.model.record?.params.system,
      input.user,
    );
    return await runTask(turn, "function_completion", full);
  } finally {
    turn.close();
  }
}
