import { deleteFunction } from "@/lib/functions/edit";
import { route } from "@/lib/http/route";

export const DELETE = route("admin", ({ id }) => deleteFunction(id).then(() => true));
