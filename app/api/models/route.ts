import { allFunctions } from "@/lib/functions/registry";
import { route } from "@/lib/http/route";
import { toEntry } from "@/lib/models/entry";
import { modelsFor } from "@/lib/models/resolve";

export const GET = route("caller", async ({ user }) => {
  const [models, functions] = await Promise.all([modelsFor(user), allFunctions()]);
  return { object: "list", data: models.map((model) => toEntry(model, functions)) };
});
