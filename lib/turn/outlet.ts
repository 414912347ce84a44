import { logFault } from "@/lib/core/errors";
import { epochSeconds } from "@/lib/core/json";
import { switchToHold } from "@/lib/functions/edit";
import type { OutletBody, OutletMessage, ToolCall } from "@/lib/sdk/types";
import type { Reply } from "./reply";
import type { RunningFilter } from "./running-filter";
import { asOutletBody } from "./shapes";
import type { Turn } from "./turn";

export interface OutletEdits {
  text: string;
  /** The tool calls for an API caller that have yet to be sent. */
  calls: ToolCall[];
  /** Set if an outlet changed this turn's user message. */
  userText?: string;
}

/** What outlets and actions are given. */
export function outletBody({ model, input }: Turn, messages: OutletMessage[]): OutletBody {
  return {
    model: model.id,
    id: input.messageId,
    chat_id: input.chatId,
    session_id: (input.metadata.session_id as string | undefined) ?? null,
    filter_ids: input.filterIds,
    messages,
  };
}

/**
 * Runs each outlet once, and returns their edits to this turn's two messages. If one fails, a held reply
 * is withheld by throwing; a live one has been seen already, so it stands and the later outlets run.
 */
export async function runOutlets(
  turn: Turn,
  earlier: () => OutletMessage[],
  reply: Reply,
  outlets = turn.with("outlet"),
): Promise<OutletEdits> {
  const { input } = turn;
  if (!outlets.length) return { text: reply.text, calls: reply.callsToRelease };

  const id = input.messageId;
  const transcript = earlier();
  const known = new Set(transcript.map((message) => message.id));
  const question = transcript.findLast(({ role }) => role === "user");
  // Open WebUI gives the counts under both of OpenAI's names for them, and again in `info`.
  const usage = reply.usage && {
    input_tokens: reply.usage.prompt_tokens,
    output_tokens: reply.usage.completion_tokens,
    ...reply.usage,
  };
  const answer = {
    id,
    role: "assistant",
    content: reply.text,
    timestamp: epochSeconds(),
    usage,
    info: usage ? { usage } : null,
    finish_reason: reply.round.finishReason,
    ...(reply.callsToRelease.length > 0 && { tool_calls: reply.callsToRelease }),
  };
  let body = outletBody(turn, [...transcript, answer]);

  // An outlet may rebuild the list without ids. One that removes the reply has withheld it.
  const replyIn = ({ messages }: OutletBody): OutletMessage | undefined =>
    messages.find((message) => message.id === id) ??
    messages.slice(-1).find((last) => last.role === "assistant" && !known.has(last.id));

  let rewritten = false;
  for (const filter of outlets) {
    // What was emitted before now has missed the `stream` hooks, or belongs to a round that broke off.
    filter.texts.length = 0;
    const { value, error } = await filter.edit("outlet", body, asOutletBody<OutletBody>);
    if (error && reply.held && !filter.skipsErrors) throw error;
    if (!value) continue;
    body = value;
    const message = replyIn(body);
    applyTexts(filter, message);
    if (reply.held || rewritten || (message?.content ?? "").startsWith(reply.text)) continue;
    rewritten = true;
    if (filter.fn.meta.reply !== "live" && !input.trial) await switchToHold(filter.fn).catch(logFault);
  }

  const userText = body.messages.find((message) => message.id === question?.id)?.content;
  const { content = "", tool_calls }: Partial<OutletMessage> = replyIn(body) ?? {};
  return {
    text: content,
    calls: Array.isArray(tool_calls) ? tool_calls : [],
    userText: userText === question?.content ? undefined : userText,
  };
}

/** An outlet can also change the reply with events. */
function applyTexts({ texts }: RunningFilter, reply: OutletMessage | undefined): void {
  for (const { replace, content } of texts) {
    if (reply) reply.content = replace ? content : reply.content + content;
  }
}

/** Runs outlets on a conversation that the caller brings, except those that have `seen` it. */
export async function runOutletsOn(
  turn: Turn,
  given: OutletBody,
  seen: string[],
): Promise<OutletBody | undefined> {
  let body: OutletBody | undefined;
  for (const filter of turn.with("outlet")) {
    if (seen.includes(filter.fn.id)) continue;
    const { value, error } = await filter.edit("outlet", body ?? given, asOutletBody<OutletBody>);
    if (error && !filter.skipsErrors) throw error;
    body = value ?? body;
    applyTexts(
      filter,
      value?.messages.findLast(({ role }) => role === "assistant"),
    );
  }
  return body;
}
