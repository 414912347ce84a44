import { stopReply } from "@/lib/chats/manage";
import { route } from "@/lib/http/route";

export const POST = route("user", ({ user, id }) => stopReply(user.id, id).then(() => true));
