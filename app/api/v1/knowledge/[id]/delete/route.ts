import { route } from "@/lib/http/route";
import { deleteKnowledge } from "@/lib/knowledge/records";

export const DELETE = route("user", ({ user, id }) => deleteKnowledge(user, id).then(() => true));
