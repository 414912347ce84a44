import { z } from "zod";
import { syncedFunction, syncFunctions, toExport } from "@/lib/functions/transfer";
import { readBody } from "@/lib/http/parse";
import { route } from "@/lib/http/route";

const form = z.object({ functions: z.array(syncedFunction) });

export const POST = route("admin", async ({ request, user }) =>
  (await syncFunctions(user, (await readBody(request, form)).functions)).map((fn) => toExport(fn, true)),
);
