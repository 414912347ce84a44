import { importChats } from "@/lib/chats/transfer/import";
import { readBytes } from "@/lib/http/parse";
import { route } from "@/lib/http/route";

export const POST = route("user", async ({ request, user }) =>
  importChats(user.id, await readBytes(request)),
);
