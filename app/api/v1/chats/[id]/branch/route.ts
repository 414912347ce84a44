import { z } from "zod";
import { showBranch } from "@/lib/chats/manage";
import { readBody } from "@/lib/http/parse";
import { route } from "@/lib/http/route";

const form = z.object({ message_id: z.string() });

export const POST = route("user", async ({ request, user, id }) => {
  await showBranch(user.id, id, (await readBody(request, form)).message_id);
  return true;
});
