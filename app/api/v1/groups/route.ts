import { listGroups } from "@/lib/auth/groups";
import { route } from "@/lib/http/route";

export const GET = route("admin", listGroups);
