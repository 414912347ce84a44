import { listChats } from "@/lib/chats/queries";
import { page, query } from "@/lib/http/parse";
import { route } from "@/lib/http/route";

export const GET = route("user", ({ request, user }) =>
  listChats(user.id, page(request), query(request, "archived") === "true"),
);
