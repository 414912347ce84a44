import { z } from "zod";
import { listChats } from "@/lib/chats/queries";
import { parse, query } from "@/lib/http/parse";
import { route } from "@/lib/http/route";

const page = z.coerce.number().int().min(1).max(1e6).default(1);

export const GET = route("user", ({ request, user }) =>
  listChats(user.id, parse(page, query(request, "page"))),
);
