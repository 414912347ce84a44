import { query } from "@/lib/http/parse";
import { route } from "@/lib/http/route";
import { toggleModel } from "@/lib/models/edit";

export const POST = route("admin", ({ request, user }) => toggleModel(user.id, query(request, "id") ?? ""));
