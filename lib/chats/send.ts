import { randomUUID } from "node:crypto";
import { z } from "zod";
import type { User } from "@/lib/auth/users";
import { badRequest, logFault, SluiceError } from "@/lib/core/errors";
import { epochSeconds } from "@/lib/core/json";
import type { OutletMessage, RequestInfo } from "@/lib/sdk/types";
import { promptVariables } from "@/lib/turn/params";
import { runTurn } from "@/lib/turn/run-turn";
import { chatAudience } from "./audience";
import { Channel } from "./channel";
import { type ChatMessage, contentOf } from "./message";
import { beginTurn, getChat, loadBranch, type StoredMessage } from "./queries";
import { screenFor } from "./screen";

export const sendForm = z.object({
  /** Absent for a new chat. */
  chat_id: z.string().nullish(),
  model: z.string().min(1),
  filter_ids: z.array(z.string()).default([]),
  /** Absent to have the last message answered again. */
  content: z.string().regex(/\S/, "The message is empty.").optional(),
});
type Form = z.infer<typeof sendForm>;

export interface Accepted {
  chat_id: string;
  messages: ChatMessage[];
}

/** Saves the user's message and starts its turn, which then runs to its end whoever is watching. */
export async function sendMessage(user: User, form: Form, request: RequestInfo): Promise<Accepted> {
  const chatId = form.chat_id ?? randomUUID();
  if (form.chat_id) await getChat(user.id, chatId);
  return new Promise((accept, refuse) => {
    Channel.use(chatId, async (channel) => {
      if (channel.stop)
        return refuse(new SluiceError(409, "busy", "A reply is still being written in this chat."));
      channel.stop = new AbortController();
      await converse(channel, channel.stop.signal, user, form, request, accept).catch((error) => {
        channel.stop = undefined;
        refuse(error);
      });
    }).catch(logFault);
  });
}

async function converse(
  channel: Channel,
  signal: AbortSignal,
  user: User,
  form: Form,
  request: RequestInfo,
  accept: (accepted: Accepted) => void,
): Promise<void> {
  const { chatId } = channel;
  const chat = form.chat_id ? await getChat(user.id, chatId) : undefined;
  const branch = chat ? await loadBranch(chat) : [];
  const timestamp = epochSeconds();

  const again = form.content === undefined ? branch.splice(-2)[0] : undefined;
  const question: ChatMessage | undefined =
    form.content === undefined
      ? again?.message
      : {
          id: randomUUID(),
          parentId: chat?.currentId ?? null,
          role: "user",
          timestamp,
          parts: [{ type: "text", text: form.content }],
        };
  if (!question) throw badRequest("content: The message is empty.");
  const reply: ChatMessage = {
    id: randomUUID(),
    parentId: question.id,
    role: "assistant",
    timestamp,
    parts: [],
    model: form.model,
    state: "streaming",
  };

  await beginTurn(
    { id: chatId, userId: user.id, title: provisionalTitle(contentOf(question)) },
    question,
    reply,
  );
  channel.reply = reply;
  channel.publish({ type: "message", message: question }, { type: "message", message: reply });
  accept({ chat_id: chatId, messages: [question, reply] });

  const history = historyOf(branch);
  const transcript = [...history.map(({ message }) => message), question].map(toTranscript);
  await runTurn(
    {
      user,
      modelId: form.model,
      filterIds: form.filter_ids,
      request,
      chatId,
      messageId: reply.id,
      metadata: {
        interface: "open-webui",
        session_id: chatId,
        user_message: transcript.at(-1),
        user_message_id: question.id,
        variables: promptVariables(user),
      },
      signal,
      screen: screenFor(chatId, reply.id),
      body: {
        model: form.model,
        stream: true,
        messages: transcript.map(({ role, content }) => ({ role, content })),
        features: { web_search: false, image_generation: false, code_interpreter: false, memory: false },
      },
      transcript: () => transcript,
    },
    chatAudience(channel, { question, filteredBefore: again?.filtered, history, wantsTitle: !chat?.titled }),
  );
}

/** What models and filters are told of: messages that the filters let through, and replies that have text. */
function historyOf(branch: StoredMessage[]): StoredMessage[] {
  return branch.filter(({ message, admitted }) => (message.role === "user" ? admitted : contentOf(message)));
}

function toTranscript(message: ChatMessage): OutletMessage {
  const { id, role, timestamp, usage } = message;
  return { id, role, content: contentOf(message), timestamp, usage };
}

function provisionalTitle(text: string): string {
  const characters = [...text.trim().slice(0, 400).replace(/\s+/g, " ")];
  return characters.length > 60 ? `${characters.slice(0, 60).join("")}…` : characters.join("");
}
