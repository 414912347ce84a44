import { z } from "zod";
import { saveValves } from "@/lib/functions/valves";
import { getVisibleFunction } from "@/lib/functions/visibility";
import { readBody } from "@/lib/http/parse";
import { route } from "@/lib/http/route";

export const POST = route("user", async ({ request, user, id }) =>
  saveValves(await getVisibleFunction(user, id), await readBody(request, z.looseObject({})), user.id),
);
