import { toggleFunction } from "@/lib/functions/edit";
import { withSource } from "@/lib/functions/present";
import { route } from "@/lib/http/route";

export const POST = route("admin", async ({ id }) => withSource(await toggleFunction(id, "isActive")));
