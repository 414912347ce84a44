import { z } from "zod";
import { answerQuestion } from "@/lib/chats/manage";
import { readBody } from "@/lib/http/parse";
import { route } from "@/lib/http/route";

const form = z.object({ id: z.string(), value: z.unknown().optional() });

export const POST = route("user", async ({ request, user, id }) =>
  answerQuestion(user.id, id, await readBody(request, form)),
);
