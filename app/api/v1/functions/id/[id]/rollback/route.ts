import { rollBack, rollbackForm } from "@/lib/functions/edit";
import { withSource } from "@/lib/functions/present";
import { readBody } from "@/lib/http/parse";
import { route } from "@/lib/http/route";

export const POST = route("admin", async ({ request, user, id }) =>
  withSource(await rollBack(user, id, await readBody(request, rollbackForm))),
);
