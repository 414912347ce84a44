import { publicSchema } from "@/lib/functions/valve-schema";
import { getVisibleFunction } from "@/lib/functions/visibility";
import { route } from "@/lib/http/route";

export const GET = route("user", async ({ user, id }) =>
  publicSchema((await getVisibleFunction(user, id)).shape, "userValves"),
);
