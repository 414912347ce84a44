import { route } from "@/lib/http/route";
import { getTrace } from "@/lib/traces/store";

export const GET = route("admin", ({ user, id }) => getTrace(user.id, id));
