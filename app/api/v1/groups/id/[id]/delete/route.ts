import { deleteGroup } from "@/lib/auth/groups";
import { route } from "@/lib/http/route";

export const DELETE = route("admin", ({ id }) => deleteGroup(id).then(() => true));
