// What is live in chats on other processes, as far as they have told.
import { singleton } from "@/lib/core/singleton";
import type { ChatEvent, Question } from "./events";
import { applyUpdate, type ChatMessage } from "./message";

/** One process's part in a chat. */
export interface Live {
  chatId: string;
  /** It has accepted a message, and not yet saved the reply. */
  busy: boolean;
  reply?: ChatMessage;
  questions: Question[];
}

/** By process, and then by chat. */
const known = singleton("chats-elsewhere", () => new Map<string, Map<string, Live>>());

export function liveElsewhere(chatId: string): Live[] {
  return [...known.values()].flatMap((chats) => chats.get(chatId) ?? []);
}

export function noteLive(peer: string, live: Live): void {
  const chats = known.get(peer) ?? new Map<string, Live>();
  known.set(peer, chats);
  if (live.busy || live.questions.length) chats.set(live.chatId, live);
  else chats.delete(live.chatId);
}

export function noteEvents(peer: string, chatId: string, events: ChatEvent[]): void {
  const live = known.get(peer)?.get(chatId);
  for (const event of events)
    if (event.type === "update" && event.id === live?.reply?.id)
      live.reply = applyUpdate(live.reply, event.update);
}

export function replaceLive(peer: string, all: Live[]): void {
  known.delete(peer);
  for (const live of all) noteLive(peer, live);
}
