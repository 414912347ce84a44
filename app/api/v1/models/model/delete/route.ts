import { z } from "zod";
import { readBody } from "@/lib/http/parse";
import { route } from "@/lib/http/route";
import { deleteModel } from "@/lib/models/edit";

const form = z.object({ id: z.string() });

export const POST = route("admin", async ({ request }) => {
  await deleteModel((await readBody(request, form)).id);
  return true;
});
