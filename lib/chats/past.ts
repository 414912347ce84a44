// A chat's earlier messages, as models and filters are told of them.
import type { Message, OutletMessage } from "@/lib/sdk/types";
import { messagesOf } from "@/lib/tools/replay";
import type { EarlierText } from "@/lib/turn/removed-words";
import { type ChatMessage, contentOf } from "./message";
import type { StoredMessage } from "./queries";
import { withoutThinking } from "./thinking";

/** Messages that the filters let through, and replies that have text or tool calls. */
export function historyOf(branch: StoredMessage[]): StoredMessage[] {
  return branch.filter(({ message, admitted, rounds }) =>
    message.role === "user" ? admitted : contentOf(message) || rounds.length,
  );
}

/**
 * A user's text as the inlets get it, and what takes its place after them. Anyone can write a file to
 * import, so a cleaned version from one goes in before the inlets instead.
 */
export function versionsOf({ message, filtered }: Pick<StoredMessage, "message" | "filtered">): EarlierText {
  const shown = contentOf(message);
  return message.imported ? { original: filtered ?? shown } : { original: shown, filtered };
}

/** A reply with tool calls becomes the messages that its rounds were, each with the text that is shown before it. */
export function replyMessages({ message, rounds, filtered }: Omit<StoredMessage, "admitted">): Message[] {
  const texts: string[] = [];
  let at = 0;
  for (const part of message.parts) {
    if (part.type === "tool") at = part.round + 1;
    else if (part.type === "text") texts[at] = (texts[at] ?? "") + part.text;
  }
  // A saved version means that filters have put removed words back, and it has only the last round's text.
  if (filtered !== undefined) texts.length = 0;
  const textAt = (index: number): string => withoutThinking(texts[index] ?? "").replace(/^\n\n/, "");
  const answer = filtered === undefined ? textAt(rounds.length) : withoutThinking(filtered);
  return [
    ...rounds.flatMap((round, i) => messagesOf(round, textAt(i))),
    ...(answer ? [{ role: "assistant", content: answer }] : []),
  ];
}

export function toTranscript(message: ChatMessage): OutletMessage {
  const { id, role, timestamp, usage } = message;
  return { id, role, content: contentOf(message), timestamp, usage };
}
