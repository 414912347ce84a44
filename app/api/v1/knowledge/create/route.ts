import { readBody } from "@/lib/http/parse";
import { route } from "@/lib/http/route";
import { createKnowledge, knowledgeForm } from "@/lib/knowledge/records";

export const POST = route("user", async ({ request, user }) =>
  createKnowledge(user, await readBody(request, knowledgeForm)),
);
