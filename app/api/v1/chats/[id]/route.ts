import { deleteChat, readChat } from "@/lib/chats/follow";
import { route } from "@/lib/http/route";

export const GET = route("user", async ({ user, id }) => ({ id, ...(await readChat(user.id, id)) }));

export const DELETE = route("user", ({ user, id }) => deleteChat(user.id, id).then(() => true));
