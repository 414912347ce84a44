import { followChat } from "@/lib/chats/follow";
import { route } from "@/lib/http/route";

export const GET = route("user", ({ request, user, id }) => followChat(user.id, id, request.signal));
