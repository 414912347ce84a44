import { logFault } from "@/lib/core/errors";
import { EventStream } from "@/lib/http/event-stream";
import { Channel } from "./channel";
import type { ChatEvent, ChatMessage } from "./message";
import { deleteChatRow, getChat, loadBranch } from "./queries";

/** A chat as it is now. `live` is the reply being written, which is ahead of its saved copy. */
async function read(
  userId: string,
  id: string,
  live: ChatMessage | undefined,
): Promise<{ title: string; messages: ChatMessage[] }> {
  const chat = await getChat(userId, id);
  const messages = (await loadBranch(chat)).map(({ message }): ChatMessage => {
    if (message.id === live?.id) return live;
    return message.state === "streaming" ? { ...message, state: "interrupted", held: false } : message;
  });
  return { title: chat.title, messages };
}

export function readChat(userId: string, id: string): Promise<{ title: string; messages: ChatMessage[] }> {
  return Channel.use(id, (channel) => read(userId, id, channel.reply));
}

/** A snapshot of the chat, then every change, with no gap and no repeat. */
export function followChat(userId: string, id: string, signal: AbortSignal): Promise<Response> {
  return new Promise((respond, refuse) => {
    Channel.use(id, async (channel) => {
      let stream: EventStream | undefined;
      const early: ChatEvent[] = [];
      const unfollow = channel.follow(
        (events) => void (stream ? stream.send(events) : early.push(...events)),
      );
      try {
        const snapshot = await read(userId, id, channel.reply);
        await new Promise<void>((gone) => {
          stream = new EventStream(gone);
          stream.send([{ type: "snapshot", ...snapshot }, ...early]);
          respond(stream.response);
          if (signal.aborted) stream.abandon();
        });
      } catch (error) {
        refuse(error);
      } finally {
        unfollow();
      }
    }).catch(logFault);
  });
}

export async function stopReply(userId: string, id: string): Promise<void> {
  await getChat(userId, id);
  await Channel.use(id, (channel) => channel.stop?.abort());
}

export async function deleteChat(userId: string, id: string): Promise<void> {
  await stopReply(userId, id);
  await deleteChatRow(userId, id);
  await Channel.use(id, (channel) => channel.publish({ type: "deleted" }));
}
