import { requestInfo } from "@/lib/api/request-info";
import { sendForm, sendMessage } from "@/lib/chats/send";
import { readBody } from "@/lib/http/parse";
import { route } from "@/lib/http/route";

export const POST = route("user", async ({ request, user }) =>
  sendMessage(user, await readBody(request, sendForm), requestInfo(request)),
);
