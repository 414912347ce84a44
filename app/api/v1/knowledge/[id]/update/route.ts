import { readBody } from "@/lib/http/parse";
import { route } from "@/lib/http/route";
import { knowledgeForm, updateKnowledge } from "@/lib/knowledge/records";

export const POST = route("user", async ({ request, user, id }) =>
  updateKnowledge(user, id, await readBody(request, knowledgeForm)),
);
