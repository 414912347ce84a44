import { logFault } from "@/lib/core/errors";
import type { Message, StreamEvent } from "@/lib/sdk/types";
import { restoresRemoved } from "@/lib/turn/removed-words";
import type { Audience } from "@/lib/turn/types";
import type { Channel } from "./channel";
import { restoreFilteredHistory } from "./history";
import { type ChatMessage, contentOf, type MessageUpdate } from "./message";
import { versionsOf } from "./past";
import { admitMessage, type StoredMessage } from "./queries";
import { storageOf } from "./storage";
import { imageWithholder } from "./withheld-images";

interface Options {
  question: ChatMessage;
  /** What the inlets get. The question is the last. */
  messages: Message[];
  /** The question as it was left when it was last asked. */
  again: StoredMessage | undefined;
  history: StoredMessage[];
  wantsTitle: boolean;
}

/** Writes a turn into its chat. */
export function chatAudience(
  channel: Channel,
  { question, messages, again, history, wantsTitle }: Options,
): Audience {
  const current = versionsOf({ message: question, filtered: again?.filtered });
  const { original } = current;
  let filtered = original;
  let withheld: string[] = [];
  let admitted = false;
  const earlier = history.filter(({ message }) => message.role === "user").map(versionsOf);
  const withholdImages = imageWithholder(messages, {
    earlier: history.flatMap(({ withheldImages = [] }) => withheldImages),
    current: again?.withheldImages ?? [],
  });

  return {
    afterInlets(body) {
      filtered = restoreFilteredHistory(body.messages, earlier, current);
      withheld = withholdImages(body.messages);
      // These are what is left of messages that an inlet removed whole.
      body.messages = body.messages.filter(
        ({ role, content }) => role !== "user" || content !== "" || !original,
      );
    },

    async admit({ held }) {
      // What an inlet only added to the text is not saved, so that it is not added again on later turns.
      const cleaned = filtered.includes(original) ? original : filtered;
      const saved = cleaned === contentOf(question) ? undefined : cleaned;
      await admitMessage(channel.chatId, question.id, saved, withheld);
      admitted = true;
      if (held) channel.updateReply([{ type: "set", fields: { held } }]);
    },

    cite: (sources) =>
      channel.updateReply(sources.map((item) => ({ type: "append", field: "sources", item }))),

    write(events) {
      channel.updateReply(toDeltas(events));
      return undefined;
    },

    replace: (text) => channel.updateReply([{ type: "replace", text }]),

    toolsChanged(rounds, calls) {
      const updates = calls.map(
        ({ extra: _, arguments: given, result, ...call }): MessageUpdate => ({
          type: "tool",
          part: {
            type: "tool",
            round: rounds.length - 1,
            ...call,
            ...(channel.reply?.held ? call.unknown && { name: "?" } : { arguments: given, result }),
          },
        }),
      );
      channel.updateReply(updates);
      return channel.writes.saveRounds(rounds);
    },

    async end({ modelId, text, originalText, toolLimit, closing, stopped, error, userText }) {
      if (again?.admitted && !admitted && error?.code === "filter_refused") {
        const { chatId } = channel;
        await storageOf(chatId).changeMessage(chatId, question.id, { admitted: false }).catch(logFault);
      }
      // The outlets have edited a question that is asked again once before.
      if (userText !== undefined && !again?.admitted) {
        await channel.updateMessage(question.id, () => [{ type: "replace", text: userText }]).catch(logFault);
      }
      if (channel.reply && restoresRemoved([...earlier, { original, filtered }], originalText, text)) {
        await admitMessage(channel.chatId, channel.reply.id, originalText).catch(logFault);
      }
      await channel.finishReply({
        ...(modelId !== channel.reply?.model && { routedTo: modelId }),
        state: error ? "failed" : stopped ? "stopped" : "done",
        held: false,
        unsent: (stopped && !admitted && !again?.admitted) || undefined,
        toolLimit,
        finishReason: closing.choices[0]?.finish_reason ?? undefined,
        ...(closing.usage && { usage: closing.usage }),
        ...(error && { error: { code: error.code, message: error.message, filter: error.details.filter } }),
      });
    },

    title: () =>
      wantsTitle
        ? { text: filtered, save: (title) => channel.setTitle(title, { keepOther: true }) }
        : undefined,
  };
}

/** One update for each run of text or reasoning, however many chunks it came in. */
function toDeltas(events: StreamEvent[]): MessageUpdate[] {
  const deltas: Extract<MessageUpdate, { type: "delta" }>[] = [];
  const add = (part: "text" | "reasoning", text: unknown): void => {
    if (!text || typeof text !== "string") return;
    const last = deltas.at(-1);
    if (last?.part === part) last.text += text;
    else deltas.push({ type: "delta", part, text });
  };
  for (const { choices } of events) {
    const delta = choices.find(({ index }) => index === 0)?.delta;
    add("reasoning", delta?.reasoning_content);
    add("text", delta?.content || delta?.refusal);
  }
  return deltas;
}
