import { z } from "zod";
import { getFunction } from "@/lib/functions/registry";
import { saveValves } from "@/lib/functions/valves";
import { readBody } from "@/lib/http/parse";
import { route } from "@/lib/http/route";

export const POST = route("admin", async ({ request, id }) =>
  saveValves(await getFunction(id), await readBody(request, z.looseObject({}))),
);
