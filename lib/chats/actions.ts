import { z } from "zod";
import type { User } from "@/lib/auth/users";
import { notFound } from "@/lib/core/errors";
import { catchUp } from "@/lib/core/peers";
import type { RequestInfo } from "@/lib/sdk/types";
import { traceDetail } from "@/lib/traces/store";
import { runAction } from "@/lib/turn/action";
import { browserMetadata } from "@/lib/turn/params";
import { runWithoutModel } from "@/lib/turn/run-turn";
import { Turn } from "@/lib/turn/turn";
import { busy, Channel } from "./channel";
import { isTemporary } from "./events";
import { historyOf, toTranscript } from "./past";
import { getChat, loadMessages } from "./queries";
import { screenFor } from "./screen";
import { branchTo } from "./tree";

/** The conversation and its model are read from the chat, whatever else a caller sends. */
export const actionForm = z.object({
  chat_id: z.string(),
  /** The reply's. */
  id: z.string(),
  filter_ids: z.array(z.string()).nullish(),
});

/** `POST /api/chat/actions/{id}`. Like a turn, it goes on if its caller leaves. */
export async function pressButton(
  user: User,
  buttonId: string,
  form: z.infer<typeof actionForm>,
  request: RequestInfo,
): Promise<unknown> {
  const { id: chatId } = await getChat(user.id, form.chat_id);
  const branch = branchTo(await loadMessages(chatId), form.id);
  const reply = branch.at(-1)?.message;
  if (reply?.role !== "assistant") throw notFound("The message");
  await catchUp();
  if (await Channel.use(chatId, (channel) => channel.live.reply?.id === reply.id)) throw busy();

  // An action may send the conversation anywhere, so it gets the user's text as a model would.
  const earlier = historyOf(branch.slice(0, -1)).map(({ message, filtered }) => ({
    ...toTranscript(message),
    ...(message.role === "user" && filtered !== undefined && { content: filtered }),
  }));
  const messages = [...earlier, toTranscript(reply)];
  const turn = new Turn({
    user,
    modelId: reply.model ?? "",
    filterIds: form.filter_ids ?? [],
    request,
    chatId,
    messageId: reply.id,
    metadata: browserMetadata(user, chatId, messages.at(-2)),
    signal: new AbortController().signal,
    screen: screenFor(chatId, reply.id),
    detail: isTemporary(chatId) ? "times" : traceDetail(),
  });
  return runWithoutModel(turn, async () => {
    const actionIds = turn.model.record?.meta.actionIds ?? [];
    if (reply.routedTo) await turn.reroute(reply.routedTo);
    return runAction(turn, buttonId, messages, actionIds);
  });
}
