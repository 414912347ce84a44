import { z } from "zod";
import { readBody } from "@/lib/http/parse";
import { route } from "@/lib/http/route";
import { queryCollections, queryForm } from "@/lib/retrieval/shapes";

const form = queryForm.extend({ collection_names: z.array(z.string()).max(1000) });

export const POST = route("caller", async ({ request, reader }) => {
  const given = await readBody(request, form);
  return queryCollections(reader, given.collection_names, given);
});
