import { badRequest, SluiceError } from "@/lib/core/errors";
import { omit } from "@/lib/core/json";
import { withStreamOptions } from "@/lib/providers/start-round";
import type { Body } from "@/lib/sdk/types";
import { runBodyHook } from "./inlet";
import type { Turn } from "./turn";

const INTERNAL_KEYS = ["metadata", "features", "tool_ids", "files", "skill_ids", "terminal_id"];

/** Runs the `request` hooks, and returns the payload for the provider. */
export async function prepareRequest(turn: Turn, body: Body, task?: string): Promise<Body> {
  const { offering } = turn.model;
  const model = offering.remoteId;
  let payload = withStreamOptions(offering, { ...body, model });
  for (const filter of turn.with("request")) {
    payload = await runBodyHook(filter, "request", payload, task);
    if (payload.model !== model) payload = { ...payload, model };
  }
  turn.throwIfStopped();
  return omit(payload, INTERNAL_KEYS) as Body;
}

/** Refuses options whose output would reach the caller without the filters having seen it. */
export function refuseUnfilterable(turn: Turn, payload: Body, runsTools: boolean): void {
  if (runsTools && Number(payload.n ?? 1) !== 1)
    throw badRequest("n above 1 cannot be used with tools that the server runs.");
  if (!turn.guarded) return;
  const asked = {
    "n above 1": Number(payload.n ?? 1) !== 1,
    logprobs: payload.logprobs || payload.logprobs === 0 || payload.top_logprobs || payload.n_probs,
    "Audio output": Array.isArray(payload.modalities) && payload.modalities.includes("audio"),
  };
  for (const [option, used] of Object.entries(asked)) {
    if (!used) continue;
    const message = `${option} cannot be used with this model, because a filter checks its replies.`;
    throw new SluiceError(400, "unsupported_with_filters", message);
  }
}
