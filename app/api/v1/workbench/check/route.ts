import { z } from "zod";
import { LIMITS } from "@/lib/core/limits";
import { readBody } from "@/lib/http/parse";
import { route } from "@/lib/http/route";
import { checkTypes } from "@/lib/workbench/check-types";

const form = z.object({ content: z.string().max(LIMITS.functionSourceBytes) });

export const POST = route("admin", async ({ request }) =>
  checkTypes((await readBody(request, form)).content, request.signal),
);
