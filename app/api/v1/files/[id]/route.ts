import { getFile } from "@/lib/files/store";
import { route } from "@/lib/http/route";

export const GET = route("caller", ({ user, id }) => getFile(user.id, id));
