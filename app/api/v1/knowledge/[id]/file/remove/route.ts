import { z } from "zod";
import { readBody } from "@/lib/http/parse";
import { route } from "@/lib/http/route";
import { removeFile, withFiles } from "@/lib/knowledge/records";

export const POST = route("user", async ({ request, user, id }) => {
  await removeFile(user, id, (await readBody(request, z.object({ file_id: z.string() }))).file_id);
  return withFiles({ user }, id);
});
