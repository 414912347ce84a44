import { getFunction } from "@/lib/functions/registry";
import { readValves } from "@/lib/functions/valves";
import { route } from "@/lib/http/route";

export const GET = route("admin", async ({ id }) => readValves(await getFunction(id)));
