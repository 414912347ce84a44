import { z } from "zod";
import { readBody } from "@/lib/http/parse";
import { route } from "@/lib/http/route";
import { syncModels } from "@/lib/models/edit";
import { toForm } from "@/lib/models/transfer";

const form = z.object({ models: z.array(z.looseObject({})) });

export const POST = route("admin", async ({ request, user }) =>
  syncModels(user.id, (await readBody(request, form)).models.map(toForm)),
);
