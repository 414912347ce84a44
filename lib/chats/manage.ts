// What a user does to a chat, besides talking in it.
import { z } from "zod";
import { notFound } from "@/lib/core/errors";
import { deleteLooseFiles } from "@/lib/files/store";
import { deleteTraces } from "@/lib/traces/store";
import { Channel } from "./channel";
import { asShown } from "./follow";
import { chatParams } from "./params";
import { getChat, loadMessages } from "./queries";
import { storageOf } from "./storage";
import { branchTo, newestBelow } from "./tree";

export const chatForm = z
  .object({
    title: z.string().trim().min(1, "Enter a title.").max(200),
    pinned: z.boolean(),
    archived: z.boolean(),
    params: chatParams,
  })
  .partial()
  .refine((form) => Object.keys(form).length > 0, "Name something to change.");

export async function changeChat(userId: string, id: string, form: z.infer<typeof chatForm>): Promise<void> {
  await getChat(userId, id);
  await storageOf(id).change(id, { ...form, ...(form.title && { titled: true }) });
  await Channel.use(id, (channel) => channel.publish({ type: "chat", fields: form }));
}

/** Shows the branch that has this message, down to its newest one. */
export async function showBranch(userId: string, id: string, messageId: string): Promise<void> {
  await getChat(userId, id);
  await Channel.use(id, (channel) =>
    channel.whileIdle(async () => {
      const all = await loadMessages(id);
      if (!all.some(({ message }) => message.id === messageId)) throw notFound("The message");
      const currentId = newestBelow(all, messageId);
      await storageOf(id).change(id, { currentId });
      const branch = branchTo(all, currentId).map(({ message }) => asShown(message));
      channel.publish({
        type: "branch",
        messages: branch.slice(branch.findIndex((one) => one.id === messageId)),
      });
    }),
  );
}

export async function stopReply(userId: string, id: string): Promise<void> {
  await getChat(userId, id);
  await Channel.use(id, (channel) => channel.stop());
}

/** Tells whether the question was still open. */
export async function answerQuestion(
  userId: string,
  id: string,
  answer: { id: string; value?: unknown },
): Promise<boolean> {
  await getChat(userId, id);
  return Channel.use(id, (channel) => channel.answer(answer.id, answer.value));
}

export async function deleteChat(userId: string, id: string): Promise<void> {
  await stopReply(userId, id);
  const attached = (await loadMessages(id)).flatMap(
    ({ message }) => message.files?.flatMap((file) => file.id ?? []) ?? [],
  );
  await storageOf(id).delete(id);
  await deleteTraces({ chatId: id });
  await deleteLooseFiles(userId, attached);
  await Channel.use(id, (channel) => channel.publish({ type: "deleted" }));
}
