import { followChat } from "@/lib/chats/follow";
import { streamingRoute } from "@/lib/http/streaming-route";

export const config = { api: { bodyParser: false, responseLimit: false, externalResolver: true } };

export default streamingRoute("GET", "user", ({ response, user, id }) => followChat(user.id, id, response));
