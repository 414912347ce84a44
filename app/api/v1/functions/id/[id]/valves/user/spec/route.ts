import { formSchema } from "@/lib/functions/valves";
import { getVisibleFunction } from "@/lib/functions/visibility";
import { route } from "@/lib/http/route";

export const GET = route("user", async ({ user, id }) =>
  formSchema(await getVisibleFunction(user, id), "userValves", user),
);
