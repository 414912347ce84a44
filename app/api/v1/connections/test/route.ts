import { z } from "zod";
import { unmask } from "@/lib/http/credentials";
import { readBody } from "@/lib/http/parse";
import { route } from "@/lib/http/route";
import { fetchModels } from "@/lib/providers/catalog";
import { connectionForm, getConnection } from "@/lib/providers/connections";

const form = connectionForm.extend({ id: z.string().optional() });

export const POST = route("admin", async ({ request }) => {
  const { id, ...connection } = await readBody(request, form);
  const models = await fetchModels({
    id: "test",
    ...unmask(connection, id ? await getConnection(id) : undefined),
  });
  return { models: models.map((model) => model.id) };
});
