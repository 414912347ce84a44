import { omit } from "@/lib/core/json";
import type { Body } from "@/lib/sdk/types";
import { defaultsOf, flatten, withSystemPrompt } from "./params";
import type { RunningFilter } from "./running-filter";
import { asBody } from "./shapes";
import type { Turn } from "./turn";
import type { ChatTurnInput } from "./types";

/** Runs each inlet once. One that changes `body.model` moves the turn, and more filters may join. */
export async function runInlets(turn: Turn, input: ChatTurnInput): Promise<Body> {
  const own = { ...flatten(input.params), ...withSystemPrompt(input.body, input.params?.system, input.user) };
  let body: Body = { ...defaultsOf(turn.model), ...own };

  const ran = new Set<RunningFilter>();
  const next = (): RunningFilter | undefined => turn.with("inlet").find((filter) => !ran.has(filter));
  for (let filter = next(); filter; filter = next()) {
    ran.add(filter);
    body = await runBodyHook(filter, "inlet", body);
    if (body.model === turn.model.id) continue;
    await turn.reroute(body.model);
    body = { ...defaultsOf(turn.model), ...body };
  }
  if (!turn.chain.some(({ fn }) => fn.shape.fileHandler)) return body;
  turn.metadata.apply({ set: {}, unset: ["files"] });
  return omit(body, ["files"]) as Body;
}

export async function runBodyHook(
  filter: RunningFilter,
  hook: "inlet" | "request",
  body: Body,
  task?: string,
): Promise<Body> {
  const { value, error } = await filter.call(hook, body, asBody, task);
  if (error && !filter.skipsErrors) throw error;
  return value ?? body;
}
