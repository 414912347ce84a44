import { requestInfo } from "@/lib/api/request-info";
import { actionForm, pressButton } from "@/lib/chats/actions";
import { readBody } from "@/lib/http/parse";
import { route } from "@/lib/http/route";

export const POST = route("user", async ({ request, user, id }) =>
  pressButton(user, id, await readBody(request, actionForm), requestInfo(request)),
);
