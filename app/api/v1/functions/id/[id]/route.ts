import { withSource } from "@/lib/functions/present";
import { getFunction } from "@/lib/functions/registry";
import { route } from "@/lib/http/route";

export const GET = route("admin", async ({ id }) => withSource(await getFunction(id)));
