import { groupForm, saveGroup } from "@/lib/auth/groups";
import { readBody } from "@/lib/http/parse";
import { route } from "@/lib/http/route";

export const POST = route("admin", async ({ request }) => saveGroup(await readBody(request, groupForm)));
