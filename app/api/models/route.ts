import { allFunctions } from "@/lib/functions/registry";
import { route } from "@/lib/http/route";
import { toEntry } from "@/lib/models/entry";
import { modelsFor } from "@/lib/models/resolve";
import { allToolkits, mayUse, toolkitSummary } from "@/lib/tools/toolkits";

export const GET = route("caller", async ({ user }) => {
  const [models, functions] = await Promise.all([modelsFor(user), allFunctions()]);
  const toolkits = await allToolkits(functions);
  const data = models.map((model) => ({
    ...toEntry(model, functions),
    tools: toolkits
      .filter((toolkit) => mayUse(user, toolkit, model.record?.meta.toolIds ?? []))
      .map(toolkitSummary),
  }));
  return { object: "list", data };
});
