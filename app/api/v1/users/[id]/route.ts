import { deleteUser } from "@/lib/auth/users";
import { route } from "@/lib/http/route";

export const DELETE = route("admin", ({ id }) => deleteUser(id).then(() => true));
