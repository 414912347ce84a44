import { randomUUID } from "node:crypto";
import type { ServerResponse } from "node:http";
import { z } from "zod";
import { tokenIn } from "@/lib/auth/authenticate";
import type { User } from "@/lib/auth/users";
import { refuseOthersChat } from "@/lib/chats/queries";
import { isObject, omit } from "@/lib/core/json";
import { callerWithToken } from "@/lib/hosts/turns";
import type { Incoming } from "@/lib/http/incoming";
import { whileConnected } from "@/lib/http/respond";
import { withNumbers } from "@/lib/models/numbers";
import { lastMessage, textOf } from "@/lib/sdk/messages";
import type { Body, Message } from "@/lib/sdk/types";
import { traceDetail } from "@/lib/traces/store";
import { outletBody, runOutletsOn } from "@/lib/turn/outlet";
import { promptVariables } from "@/lib/turn/params";
import { runTurn, runWithoutModel } from "@/lib/turn/run-turn";
import { bodyShape, messageShape, toOutletMessage } from "@/lib/turn/shapes";
import { LIMIT_NOTICES } from "@/lib/turn/tool-limit";
import { Turn } from "@/lib/turn/turn";
import type { TurnInput } from "@/lib/turn/types";
import { streamAudience, wholeAudience } from "./audiences";
import { noteDelivered, outletsThatSaw } from "./delivered";
import { requestInfo } from "./request-info";

export const completionForm = bodyShape.extend({
  messages: z.array(messageShape).min(1),
  filter_ids: z.array(z.string()).nullish(),
  tool_ids: z.array(z.string()).nullish(),
  chat_id: z.string().nullish(),
  id: z.string().nullish(),
  session_id: z.string().nullish(),
  files: z.array(z.unknown()).max(1000).nullish(),
  params: z.looseObject({}).transform(withNumbers).nullish(),
});
type Form = z.infer<typeof completionForm>;

/**
 * Open WebUI's keys for the server itself. A caller's `metadata` goes too: filters trust what they
 * find there, so it must not be open to planting.
 */
const NOT_FOR_INLETS = [
  ...["chat_id", "id", "parent_id", "user_message", "session_id", "filter_ids", "tool_servers"],
  ...["background_tasks", "model_item", "variables", "params", "metadata"],
];

async function turnInput(request: Incoming, user: User, form: Form, signal: AbortSignal): Promise<TurnInput> {
  if (form.chat_id) await refuseOthersChat(user.id, form.chat_id);

  return {
    user,
    waiting: callerWithToken(tokenIn(request.headers))?.waiting,
    modelId: form.model,
    filterIds: form.filter_ids ?? [],
    request: requestInfo(request),
    chatId: form.chat_id ?? "",
    messageId: form.id || randomUUID(),
    metadata: {
      session_id: form.session_id ?? null,
      tool_ids: form.tool_ids ?? null,
      files: form.files ?? null,
      features: form.features ?? {},
      variables: { ...(isObject(form.variables) && form.variables), ...promptVariables(user) },
    },
    signal,
    detail: traceDetail(),
  };
}

/** `POST /api/chat/completions`. A caller who goes away stops the turn. */
export async function complete(
  request: Incoming,
  user: User,
  form: Form,
  response: ServerResponse,
): Promise<void> {
  const input = await turnInput(request, user, form, whileConnected(response));
  const body = omit(form, NOT_FOR_INLETS) as Body;
  const transcript = () =>
    body.messages.map((message, i) => ({ ...toOutletMessage(message, ""), id: `${input.messageId}-${i}` }));

  const wantsUsage = isObject(form.stream_options) && form.stream_options.include_usage === true;
  const audience = form.stream ? streamAudience(response, wantsUsage) : wholeAudience(response);
  await runTurn(
    { ...input, body, params: form.params ?? undefined, transcript },
    {
      ...audience,
      async end(result) {
        await noteDelivered(user.id, result.text, result.outlets);
        const notice = result.toolLimit && LIMIT_NOTICES[result.toolLimit];
        return audience.end({ ...result, closing: { ...result.closing, notice } });
      },
    },
  );
}

/** `POST /api/chat/completed`: runs the outlets on a conversation, unless its reply has just passed them. */
export async function completed(request: Request, user: User, form: Form): Promise<unknown> {
  const input = await turnInput(request, user, form, request.signal);
  const messages = form.messages as Message[];
  const reply = lastMessage({ messages }, "assistant");
  const given = messages.map((message, i) =>
    toOutletMessage(message, message === reply ? input.messageId : `${input.messageId}-${i}`),
  );
  return runWithoutModel(new Turn(input), async (turn) => {
    const body = { ...omit(form, ["metadata"]), ...outletBody(turn, given) };
    return (await runOutletsOn(turn, body, await outletsThatSaw(user.id, textOf(reply)))) ?? form;
  });
}
