import { randomUUID } from "node:crypto";
import { z } from "zod";
import type { User } from "@/lib/auth/users";
import { badRequest, notFound, SluiceError } from "@/lib/core/errors";
import { epochSeconds } from "@/lib/core/json";
import { catchUp } from "@/lib/core/peers";
import { allFunctions } from "@/lib/functions/registry";
import { inScope } from "@/lib/functions/selection";
import { allModelRecords } from "@/lib/models/records";
import type { Message, RequestInfo } from "@/lib/sdk/types";
import { traceDetail } from "@/lib/traces/store";
import { browserMetadata } from "@/lib/turn/params";
import { runTurn } from "@/lib/turn/run-turn";
import { referencesOf, toAttachments, userMessageMaker } from "./attachments";
import { chatAudience } from "./audience";
import { Channel } from "./channel";
import { isTemporary, TEMPORARY } from "./events";
import { type ChatMessage, contentOf } from "./message";
import { chatParams } from "./params";
import { historyOf, replyMessages, toTranscript, versionsOf } from "./past";
import { getChat, loadMessages, type StoredMessage } from "./queries";
import { screenFor } from "./screen";
import { storageOf } from "./storage";
import { branchTo, forksIn } from "./tree";

export const sendForm = z.object({
  /** Absent for a new chat. */
  chat_id: z.string().nullish(),
  model: z.string().min(1),
  filter_ids: z.array(z.string()).default([]),
  tool_ids: z.array(z.string()).default([]),
  /** Absent to have a message answered again. */
  content: z.string().optional(),
  /** The message that is edited or, without `content`, the reply to write again. By default that is the last. */
  replaces: z.string().optional(),
  /** These two are for a new chat. */
  temporary: z.boolean().default(false),
  params: chatParams.default({}),
  /** The ids of files and collections. */
  attachments: z.array(z.string()).max(100).default([]),
  /** The places, among an edited message's attachments, of those to leave out. */
  detach: z.array(z.int()).max(100).default([]),
});
type Form = z.infer<typeof sendForm>;

export interface Accepted {
  chat_id: string;
  messages: ChatMessage[];
}

/** Saves the user's message and starts its turn, which then runs to its end whoever is watching. */
export async function sendMessage(user: User, form: Form, request: RequestInfo): Promise<Accepted> {
  const chatId = form.chat_id ?? `${form.temporary ? TEMPORARY : ""}${randomUUID()}`;
  if (form.chat_id) await getChat(user.id, chatId);
  await refuseUnavailableFilters(form);
  return new Promise((accept, refuse) => {
    Channel.use(chatId, async (channel) => {
      await converse(channel, await channel.claim(), user, form, request, accept).catch((error) => {
        channel.release();
        throw error;
      });
    }).catch(refuse);
  });
}

/** The user may be counting on a filter whose chip they still see. */
async function refuseUnavailableFilters({ model, filter_ids }: Form): Promise<void> {
  const offered = inScope(await allFunctions(), (await allModelRecords()).get(model)?.meta.filterIds ?? []);
  if (filter_ids.every((id) => offered.some((fn) => fn.id === id))) return;
  throw new SluiceError(
    409,
    "filter_gone",
    "A filter that you selected is no longer available, so your message was not sent. Send it again to go on without it.",
  );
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
  const all = chat ? await loadMessages(chatId) : [];
  const timestamp = epochSeconds();

  const reader = { user };
  const { branch, again, edited } = placeOf(form, branchTo(all, chat?.currentId));
  const kept = edited?.files?.filter((_, i) => !form.detach.includes(i)) ?? [];
  const files = [...kept, ...(await toAttachments(reader, form.attachments))];
  const question: ChatMessage = again?.message ?? {
    id: randomUUID(),
    parentId: branch.at(-1)?.message.id ?? null,
    role: "user",
    timestamp,
    parts: [{ type: "text", text: form.content ?? "" }],
    ...(files.length > 0 && { files }),
  };
  if (!contentOf(question).trim() && !question.files) throw badRequest("content: The message is empty.");
  const history = historyOf(branch);
  const toUserMessage = userMessageMaker(reader);
  const forInlets = (stored: Pick<StoredMessage, "message" | "filtered">): Promise<Message> =>
    toUserMessage(versionsOf(stored).original, stored.message.files);
  const earlier = await Promise.all(
    history.map((stored) => (stored.message.role === "user" ? forInlets(stored) : replyMessages(stored))),
  );
  const asked = await forInlets({ message: question, filtered: again?.filtered });
  const messages = [...earlier.flat(), asked];
  const references = await referencesOf(reader, [...history.map(({ message }) => message), question]);
  const reply: ChatMessage = {
    id: randomUUID(),
    parentId: question.id,
    role: "assistant",
    timestamp,
    parts: [],
    model: form.model,
    state: "streaming",
  };

  const added = again ? [reply] : [question, reply];
  const title = provisionalTitle(contentOf(question).trim() || (question.files?.[0]?.name ?? ""));
  const params = chat?.params ?? form.params;
  await storageOf(chatId).add(
    { id: chatId, userId: user.id, title, params, currentId: reply.id },
    added,
    !chat,
  );
  channel.beginReply(added);
  if (again || edited || chat?.archived) {
    const forks = forksIn([...all, ...added.map((message) => ({ message }))]);
    channel.publish({ type: "chat", fields: { forks, archived: false } });
  }
  await catchUp();
  accept({ chat_id: chatId, messages: [question, reply] });

  const transcript = [...history.map(({ message }) => message), question].map(toTranscript);
  const metadata = {
    ...browserMetadata(user, chatId, transcript.at(-1)),
    tool_ids: form.tool_ids,
  };
  await runTurn(
    {
      user,
      modelId: form.model,
      filterIds: form.filter_ids,
      request,
      chatId,
      messageId: reply.id,
      metadata,
      detail: isTemporary(chatId) ? "times" : traceDetail(user.role === "admin"),
      signal,
      screen: screenFor(chatId, reply.id),
      body: {
        model: form.model,
        stream: true,
        messages,
        ...(references.length > 0 && { files: references }),
        ...(form.tool_ids.length > 0 && { tool_ids: form.tool_ids }),
        features: metadata.features,
      },
      params,
      earlierRounds: history.flatMap(({ rounds }) => rounds),
      transcript: () => transcript,
    },
    chatAudience(channel, {
      question,
      messages,
      again,
      history,
      wantsTitle: !chat?.titled && !isTemporary(chatId),
    }),
  );
}

interface Place {
  /** What comes before the question. */
  branch: StoredMessage[];
  again?: StoredMessage;
  edited?: ChatMessage;
}

/** Where on the branch that is shown a turn begins. */
function placeOf({ content, replaces }: Form, shown: StoredMessage[]): Place {
  if (content !== undefined && !replaces) return { branch: shown };
  const at = replaces ? shown.findIndex(({ message }) => message.id === replaces) : shown.length - 1;
  const asked = content === undefined ? at - 1 : at;
  const question = shown[asked];
  if (question?.message.role !== "user") throw notFound("The message");
  const branch = shown.slice(0, asked);
  return content === undefined ? { branch, again: question } : { branch, edited: question.message };
}

function provisionalTitle(text: string): string {
  const characters = [...text.trim().slice(0, 400).replace(/\s+/g, " ")];
  return characters.length > 60 ? `${characters.slice(0, 60).join("")}…` : characters.join("");
}
