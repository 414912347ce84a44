import { randomUUID } from "node:crypto";
import type { UiEvent } from "@/lib/sdk/types";
import type { Screen } from "@/lib/turn/types";
import { Channel } from "./channel";
import { patchesIn, tagsIn, titleIn, toNotice, toQuestion, updatesFor } from "./filter-events";
import { storageOf } from "./storage";

const ON_THE_REPLY =
  /^(status|files|embeds|source|citation|chat:completion|chat:message:(files|embeds|error|follow_ups|favorite))$/;
/** These carry nothing but text for the reply, which the turn deals with. */
const TEXT_ONLY = /^(message|replace|chat:message(:delta)?)$/;

/** Shows filters' events on one reply. It holds only ids, so it can outlive the turn at no cost. */
export function screenFor(chatId: string, messageId: string): Screen {
  const show: Screen["show"] = (event) => Channel.use(chatId, (channel) => showOn(channel, messageId, event));
  return {
    show,
    amend: ({ replace, content: text }) =>
      Channel.use(chatId, (channel) =>
        channel.updateMessage(messageId, () => [
          replace ? { type: "replace", text } : { type: "delta", part: "text", text },
        ]),
      ),
    approve: (call, signal) =>
      Channel.use(
        chatId,
        async ({ questions }) =>
          (await questions.ask({ id: randomUUID(), type: "approval", ...call }, signal)) === true,
      ),
    ask(event, signal) {
      const question = toQuestion(event, randomUUID());
      return question
        ? Channel.use(chatId, (channel) => channel.questions.ask(question, signal))
        : show(event);
    },
  };
}

async function showOn(channel: Channel, messageId: string, event: UiEvent): Promise<void> {
  const { type, data } = event;
  if (TEXT_ONLY.test(type)) return;
  if (ON_THE_REPLY.test(type)) return channel.updateMessage(messageId, (reply) => updatesFor(event, reply));
  switch (type) {
    case "chat:title":
      if (titleIn(data)) await channel.setTitle(titleIn(data));
      return;
    case "chat:tags":
      await storageOf(channel.chatId).change(channel.chatId, { tags: tagsIn(data) });
      return channel.publish({ type: "chat", fields: { tags: tagsIn(data) } });
    case "chat:tasks:cancel":
      if (channel.reply?.id === messageId) channel.stop();
      return;
    case "chat:outlet":
      // Edits to other messages are shown and not saved, so that nothing is decorated twice.
      for (const { id, content: text } of patchesIn(data)) {
        if (id !== messageId) channel.publish({ type: "update", id, update: { type: "replace", text } });
      }
      return;
    case "confirmation":
    case "input":
      return void screenFor(channel.chatId, messageId).ask(event);
    default:
      return channel.publish({ type: "notice", notice: toNotice(event) });
  }
}
