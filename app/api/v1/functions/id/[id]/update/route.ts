import { functionForm, updateFunction } from "@/lib/functions/edit";
import { withSource } from "@/lib/functions/present";
import { readBody } from "@/lib/http/parse";
import { route } from "@/lib/http/route";

export const POST = route("admin", async ({ request, id }) =>
  withSource(await updateFunction(id, await readBody(request, functionForm))),
);
