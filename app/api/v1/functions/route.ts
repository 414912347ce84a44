import { toDetails, toSummary } from "@/lib/functions/present";
import { functionsVisibleTo } from "@/lib/functions/visibility";
import { route } from "@/lib/http/route";

export const GET = route("user", async ({ user }) =>
  (await functionsVisibleTo(user)).map((fn) =>
    user.role === "admin"
      ? toDetails(fn)
      : {
          ...toSummary(fn),
          type: fn.shape.type,
          is_active: fn.isActive,
          is_global: fn.isGlobal,
          meta: { description: fn.meta.description, toggle: fn.shape.toggle },
        },
  ),
);
