import { getFunction } from "@/lib/functions/registry";
import { logOf } from "@/lib/hosts/log";
import { route } from "@/lib/http/route";

export const GET = route("admin", async ({ id }) => logOf((await getFunction(id)).id).recent());
