import { once } from "node:events";
import type { ServerResponse } from "node:http";
import { deleteLooseFiles } from "@/lib/files/store";
import { EventStream } from "@/lib/http/event-stream";
import { whileConnected } from "@/lib/http/respond";
import { Channel } from "./channel";
import type { ChatEvent, ChatState } from "./events";
import type { ChatMessage, Part } from "./message";
import { deleteChatRow, getChat, loadBranch, loadMessages } from "./queries";

/** A chat as it is now. The reply being written is ahead of its saved copy. */
async function read(userId: string, { chatId, reply: live, questions }: Channel): Promise<ChatState> {
  const open = questions.list();
  const chat = await getChat(userId, chatId);
  const messages = (await loadBranch(chat)).map(({ message }): ChatMessage => {
    if (message.id === live?.id) return live;
    if (message.state !== "streaming") return message;
    const parts = message.parts.map(
      (part): Part =>
        part.type === "tool" && (part.state === "running" || part.state === "waiting")
          ? { ...part, state: "interrupted" }
          : part,
    );
    return { ...message, parts, state: "interrupted", held: false };
  });
  return { title: chat.title, tags: chat.tags, messages, questions: open };
}

export function readChat(userId: string, id: string): Promise<ChatState> {
  return Channel.use(id, (channel) => read(userId, channel));
}

/** A snapshot of the chat, then every change, with no gap and no repeat. */
export async function followChat(userId: string, id: string, response: ServerResponse): Promise<void> {
  const connected = whileConnected(response);
  await getChat(userId, id);
  await Channel.use(id, async (channel) => {
    let stream: EventStream | undefined;
    const early: ChatEvent[] = [];
    const unfollow = channel.follow((events) => void (stream ? stream.send(events) : early.push(...events)));
    try {
      const chat = await read(userId, channel);
      stream = new EventStream(response);
      stream.send([{ type: "snapshot", chat }, ...early]);
      if (!connected.aborted) await once(connected, "abort");
    } finally {
      unfollow();
    }
  });
}

export async function stopReply(userId: string, id: string): Promise<void> {
  await getChat(userId, id);
  await Channel.use(id, (channel) => channel.stop?.abort());
}

/** Tells whether the question was still open. */
export async function answerQuestion(
  userId: string,
  id: string,
  answer: { id: string; value?: unknown },
): Promise<boolean> {
  await getChat(userId, id);
  return Channel.use(id, (channel) => channel.questions.answer(answer.id, answer.value));
}

export async function deleteChat(userId: string, id: string): Promise<void> {
  await stopReply(userId, id);
  const attached = (await loadMessages(id)).flatMap(
    ({ message }) => message.files?.flatMap((file) => file.id ?? []) ?? [],
  );
  await deleteChatRow(userId, id);
  await deleteLooseFiles(userId, attached);
  await Channel.use(id, (channel) => {
    channel.questions.denyAll();
    channel.publish({ type: "deleted" });
  });
}
