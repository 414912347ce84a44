import { route } from "@/lib/http/route";
import { deleteCase } from "@/lib/workbench/cases";

export const DELETE = route("admin", ({ id }) => deleteCase(id).then(() => true));
