import { readBody } from "@/lib/http/parse";
import { route } from "@/lib/http/route";
import { modelForm, saveModel } from "@/lib/models/edit";

export const POST = route("admin", async ({ request, user }) =>
  saveModel(user.id, await readBody(request, modelForm)),
);
