import { z } from "zod";
import { readBody } from "@/lib/http/parse";
import { route } from "@/lib/http/route";
import { importModels } from "@/lib/models/transfer";

const form = z.object({ models: z.array(z.unknown()) });

export const POST = route("admin", async ({ request, user }) => {
  await importModels(user.id, (await readBody(request, form)).models);
  return true;
});
