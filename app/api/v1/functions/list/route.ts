import { toDetails } from "@/lib/functions/present";
import { allFunctions } from "@/lib/functions/registry";
import { route } from "@/lib/http/route";

export const GET = route("admin", async () => (await allFunctions()).map(toDetails));
