import { logFault } from "@/lib/core/errors";
import { epochSeconds } from "@/lib/core/json";
import { switchToHold } from "@/lib/functions/edit";
import type { OutletBody, OutletMessage } from "@/lib/sdk/types";
import type { Reply } from "./reply";
import { asOutletBody } from "./shapes";
import type { Turn } from "./turn";
import type { ChatTurnInput } from "./types";

export interface OutletEdits {
  text: string;
  /** Set if an outlet changed this turn's user message. */
  userText?: string;
}

/**
 * Runs each outlet once, and returns their edits to this turn's two messages. If one fails, a held reply
 * is withheld by throwing; a live one has been seen already, so it stands and the later outlets run.
 */
export async function runOutlets(turn: Turn, input: ChatTurnInput, reply: Reply): Promise<OutletEdits> {
  const outlets = turn.with("outlet");
  if (!outlets.length) return { text: reply.text };

  const { messageId: id, chatId, filterIds } = input;
  const transcript = input.transcript();
  const known = new Set(transcript.map((message) => message.id));
  const question = transcript.findLast(({ role }) => role === "user");
  const answer = {
    id,
    role: "assistant",
    content: reply.text,
    timestamp: epochSeconds(),
    usage: reply.usage,
  };
  let body: OutletBody = {
    model: turn.model.id,
    id,
    chat_id: chatId,
    session_id: (input.metadata.session_id as string | undefined) ?? null,
    filter_ids: filterIds,
    messages: [...transcript, answer],
  };

  // An outlet may rebuild the list without ids. One that removes the reply has withheld it.
  const replyIn = ({ messages }: OutletBody): OutletMessage | undefined =>
    messages.find((message) => message.id === id) ??
    messages.slice(-1).find((last) => last.role === "assistant" && !known.has(last.id));

  let rewritten = false;
  for (const filter of outlets) {
    // What was emitted before now has missed the `stream` hooks, or belongs to a round that broke off.
    filter.texts.length = 0;
    const { value, error } = await filter.call("outlet", body, asOutletBody<OutletBody>);
    if (error && reply.held && !filter.skipsErrors) throw error;
    if (!value) continue;
    body = value;
    const message = replyIn(body);
    for (const { replace, content } of filter.texts) {
      if (message) message.content = replace ? content : message.content + content;
    }
    if (reply.held || rewritten || (message?.content ?? "").startsWith(reply.text)) continue;
    rewritten = true;
    if (filter.fn.meta.reply !== "live") await switchToHold(filter.fn).catch(logFault);
  }

  const userText = body.messages.find((message) => message.id === question?.id)?.content;
  return {
    text: replyIn(body)?.content ?? "",
    userText: userText === question?.content ? undefined : userText,
  };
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
    const { value, error } = await filter.call("outlet", body ?? given, asOutletBody<OutletBody>);
    if (error && !filter.skipsErrors) throw error;
    body = value ?? body;
  }
  return body;
}
