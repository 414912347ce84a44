import { getFunction } from "@/lib/functions/registry";
import { publicSchema } from "@/lib/functions/valve-schema";
import { route } from "@/lib/http/route";

export const GET = route("admin", async ({ id }) => publicSchema((await getFunction(id)).shape, "valves"));
