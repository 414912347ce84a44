import { once } from "node:events";
import type { ServerResponse } from "node:http";
import { catchUp } from "@/lib/core/peers";
import { EventStream } from "@/lib/http/event-stream";
import { whileConnected } from "@/lib/http/respond";
import { Channel } from "./channel";
import type { ChatEvent, ChatState } from "./events";
import type { ChatMessage, Part } from "./message";
import { getChat, loadMessages } from "./queries";
import { branchTo, forksIn } from "./tree";

/** A saved reply that is still marked as being written was cut off by a restart. */
export function asShown(message: ChatMessage): ChatMessage {
  if (message.state !== "streaming") return message;
  const parts = message.parts.map(
    (part): Part =>
      part.type === "tool" && (part.state === "running" || part.state === "waiting")
        ? { ...part, state: "interrupted" }
        : part,
  );
  return { ...message, parts, state: "interrupted", held: false };
}

/** A chat as it is now. The reply being written is ahead of its saved copy. */
async function read(
  userId: string,
  { chatId, live: { reply: live, questions } }: Channel,
): Promise<ChatState> {
  const { title, tags, pinned, archived, params, currentId } = await getChat(userId, chatId);
  const all = await loadMessages(chatId);
  const messages = branchTo(all, currentId).map(({ message }) =>
    message.id === live?.id ? live : asShown(message),
  );
  return { title, tags, pinned, archived, params, messages, forks: forksIn(all), questions };
}

export async function readChat(userId: string, id: string): Promise<ChatState> {
  await catchUp();
  return Channel.use(id, (channel) => read(userId, channel));
}

/** A snapshot of the chat, then every change, with no gap and no repeat. */
export async function followChat(userId: string, id: string, response: ServerResponse): Promise<void> {
  const connected = whileConnected(response);
  await getChat(userId, id);
  await Channel.use(id, async (channel) => {
    let stream: EventStream | undefined;
    while (!connected.aborted) {
      await catchUp();
      const stale = new AbortController();
      const refresh = (): void => stale.abort();
      let early: ChatEvent[] | undefined = [];
      const send = (events: ChatEvent[]): void => void (early ? early.push(...events) : stream?.send(events));
      const unfollow = channel.followers.add({ send, refresh });
      connected.addEventListener("abort", refresh);
      try {
        const chat = await read(userId, channel);
        stream ??= new EventStream(response);
        stream.send([{ type: "snapshot", chat }, ...early]);
        early = undefined;
        if (!connected.aborted && !stale.signal.aborted) await once(stale.signal, "abort");
      } finally {
        unfollow();
        connected.removeEventListener("abort", refresh);
      }
    }
  });
}
