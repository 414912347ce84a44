import { toDetails } from "@/lib/functions/present";
import { toolkitsVisibleTo } from "@/lib/functions/visibility";
import { route } from "@/lib/http/route";
import { toolkitSummary } from "@/lib/tools/toolkits";

export const GET = route("user", async ({ user }) =>
  (await toolkitsVisibleTo(user)).map((toolkit) => {
    const summary = toolkitSummary(toolkit);
    return "fn" in toolkit && user.role === "admin"
      ? toDetails(toolkit.fn)
      : { ...summary, meta: { description: summary.description } };
  }),
);
