import { getFunction } from "@/lib/functions/registry";
import { formSchema } from "@/lib/functions/valves";
import { route } from "@/lib/http/route";

export const GET = route("admin", async ({ user, id }) => formSchema(await getFunction(id), "valves", user));
