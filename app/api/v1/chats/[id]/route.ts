import { readChat } from "@/lib/chats/follow";
import { changeChat, chatForm, deleteChat } from "@/lib/chats/manage";
import { readBody } from "@/lib/http/parse";
import { route } from "@/lib/http/route";

export const GET = route("user", async ({ user, id }) => ({ id, ...(await readChat(user.id, id)) }));

export const POST = route("user", async ({ request, user, id }) => {
  await changeChat(user.id, id, await readBody(request, chatForm));
  return true;
});

export const DELETE = route("user", ({ user, id }) => deleteChat(user.id, id).then(() => true));
