import { page } from "@/lib/http/parse";
import { route } from "@/lib/http/route";
import { listKnowledge } from "@/lib/knowledge/records";

export const GET = route("caller", async ({ request, user }) => {
  const all = await listKnowledge(user);
  return { items: page(request) === 1 ? all : [], total: all.length };
});
