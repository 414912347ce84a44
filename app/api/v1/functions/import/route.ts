import { z } from "zod";
import { importFunctions } from "@/lib/functions/transfer";
import { readBody } from "@/lib/http/parse";
import { route } from "@/lib/http/route";

const form = z.object({ functions: z.array(z.unknown()) });

export const POST = route("admin", async ({ request, user }) =>
  importFunctions(user.id, (await readBody(request, form)).functions),
);
