import { logFault, type SluiceError, toSluiceError } from "@/lib/core/errors";
import { runInlets } from "./inlet";
import { type OutletEdits, runOutlets } from "./outlet";
import { withOneSystemMessage, withSystemPrompt } from "./params";
import { Reply } from "./reply";
import { retrieve } from "./retrieve";
import { Rounds } from "./rounds";
import { generateTitle } from "./title";
import { resolveTools } from "./tools";
import { Turn } from "./turn";
import type { Audience, ChatTurnInput, TurnResult } from "./types";

/** One turn, for the browser and the API alike. Never rejects: every ending reaches `audience.end`. */
export async function runTurn(input: ChatTurnInput, audience: Audience): Promise<Turn> {
  const turn = new Turn(input);
  turn.trace.noteInput(input.body, input.params);
  try {
    const result = await produceReply(turn, input, audience);
    turn.replyIsFinal = true;
    await audience.end(result);

    const wanted = result.error || result.stopped ? undefined : audience.title?.();
    const title = wanted && (await generateTitle(turn, wanted.text));
    if (title) await wanted.save(title);
  } catch (error) {
    logFault(error, turn.id);
  } finally {
    turn.close();
  }
  return turn;
}

/** Plans, runs and closes a turn that calls no model, such as an action's. */
export async function runWithoutModel<T>(turn: Turn, work: (turn: Turn) => Promise<T>): Promise<T> {
  let failure: SluiceError | undefined;
  try {
    await turn.plan();
    return await work(turn);
  } catch (error) {
    failure = toSluiceError(error, turn.id);
    throw failure;
  } finally {
    turn.trace.finish(failure);
    turn.close();
  }
}

async function produceReply(turn: Turn, input: ChatTurnInput, audience: Audience): Promise<TurnResult> {
  let reply: Reply | undefined;
  let edits: OutletEdits | undefined;
  let failure: SluiceError | undefined;
  let toolLimit: TurnResult["toolLimit"];

  try {
    await turn.plan();
    const filtered = await runInlets(turn, input);
    audience.afterInlets?.(filtered);
    const body = await retrieve(turn, input, filtered);
    const tools = await resolveTools(turn, input, body);

    reply = new Reply(turn, audience);
    const rounds = new Rounds(turn, input, audience, tools, reply);
    await rounds
      .run(withSystemPrompt(withOneSystemMessage(body), turn.model.record?.params.system, input.user))
      .catch((error) => {
        if (!rounds.admitted) throw error;
        failure = toSluiceError(error, turn.id);
      });
    toolLimit = rounds.limit;

    const outlets = await runOutlets(turn, input.transcript, reply);
    // A notice that an outlet appends is no answer where the model gave none.
    await reply.release(failure && !reply.substance ? "" : outlets.text, outlets.calls);
    edits = outlets;
  } catch (error) {
    failure = toSluiceError(error, turn.id);
  }

  turn.trace.finish(failure);
  turn.usage = reply?.usage;
  const stopped = failure?.code === "stopped";
  return {
    modelId: turn.model?.id ?? input.modelId,
    text: (edits && reply?.text) ?? "",
    userText: edits?.userText,
    originalText: reply?.round.original ?? "",
    closing: reply?.closing() ?? { choices: [] },
    stopped,
    toolLimit,
    error: stopped ? undefined : failure,
    outlets: edits ? turn.with("outlet").map(({ fn }) => fn.id) : [],
  };
}
