import { z } from "zod";
import { searchChats } from "@/lib/chats/search";
import { parse } from "@/lib/core/parse";
import { query } from "@/lib/http/parse";
import { route } from "@/lib/http/route";

const form = z.object({ text: z.string().trim().min(1).max(200) });

export const GET = route("user", ({ request, user }) =>
  searchChats(user.id, parse(form, { text: query(request, "text")?.replaceAll("\0", "") }).text),
);
