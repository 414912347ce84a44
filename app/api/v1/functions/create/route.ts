import { createFunction, newFunctionForm } from "@/lib/functions/edit";
import { toDetails } from "@/lib/functions/present";
import { readBody } from "@/lib/http/parse";
import { route } from "@/lib/http/route";

export const POST = route("admin", async ({ request, user }) =>
  toDetails(await createFunction(user.id, await readBody(request, newFunctionForm))),
);
