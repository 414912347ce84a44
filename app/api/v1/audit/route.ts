import { z } from "zod";
import { parse } from "@/lib/core/parse";
import { query } from "@/lib/http/parse";
import { route } from "@/lib/http/route";
import { listAudit } from "@/lib/monitoring/audit";

const form = z.object({ before: z.coerce.number().int().optional() });

export const GET = route("admin", ({ request }) =>
  listAudit(parse(form, { before: query(request, "before") }).before),
);
