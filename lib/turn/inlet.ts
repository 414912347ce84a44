import { completeReference } from "@/lib/files/references";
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

  body = await withReferences(turn, body);

  const ran = new Set<RunningFilter>();
  const next = (): RunningFilter | undefined => turn.with("inlet").find((filter) => !ran.has(filter));
  for (let filter = next(); filter; filter = next()) {
    ran.add(filter);
    body = await runBodyHook(filter, "inlet", body);
    if (body.model === turn.model.id) continue;
    await turn.reroute(body.model);
    body = { ...defaultsOf(turn.model), ...body };
  }
  return body;
}

/** The request's references and those of the model's knowledge, as filters read them. */
async function withReferences(turn: Turn, body: Body): Promise<Body> {
  const [given, attached] = [
    Array.isArray(body.files) ? body.files : [],
    turn.model.record?.meta.knowledge ?? [],
  ];
  if (!given.length && !attached.length) return body;
  const files: unknown[] = [];
  for (const one of given) files.push((await completeReference(turn.reader, one)) ?? one);
  // An imported model may name knowledge that is not here.
  for (const { id } of attached)
    files.push(...[(await completeReference(turn.reader, { id }).catch(() => undefined)) ?? []].flat());
  turn.metadata.apply({ set: { files }, unset: [] });
  return { ...body, files };
}

export async function runBodyHook(
  filter: RunningFilter,
  hook: "inlet" | "request",
  body: Body,
  task?: string,
): Promise<Body> {
  const { value, error } = await filter.edit(hook, body, asBody, task);
  if (error && !filter.skipsErrors) throw error;
  return value ?? body;
}
