import { z } from "zod";
import { parse } from "@/lib/core/parse";
import { getFunction } from "@/lib/functions/registry";
import { getRevision, listRevisions } from "@/lib/functions/revisions";
import { query } from "@/lib/http/parse";
import { route } from "@/lib/http/route";

const form = z.object({ number: z.coerce.number().pipe(z.int32()).optional() });

export const GET = route("admin", async ({ request, id }) => {
  await getFunction(id);
  const { number } = parse(form, { number: query(request, "number") });
  return number === undefined ? listRevisions(id) : getRevision(id, number);
});
