import { readBody } from "@/lib/http/parse";
import { route } from "@/lib/http/route";
import { createModel, modelForm } from "@/lib/models/edit";

export const POST = route("admin", async ({ request, user }) =>
  createModel(user.id, await readBody(request, modelForm)),
);
