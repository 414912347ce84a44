import { toDetails, toSummary } from "@/lib/functions/present";
import { filtersVisibleTo } from "@/lib/functions/visibility";
import { route } from "@/lib/http/route";

export const GET = route("user", async ({ user }) =>
  (await filtersVisibleTo(user)).map((fn) =>
    user.role === "admin"
      ? toDetails(fn)
      : {
          ...toSummary(fn),
          type: "filter",
          is_active: fn.isActive,
          is_global: fn.isGlobal,
          meta: { description: fn.meta.description, toggle: fn.shape.toggle },
        },
  ),
);
