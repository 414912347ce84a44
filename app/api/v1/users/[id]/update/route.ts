import { changesForm, updateUser } from "@/lib/auth/users";
import { readBody } from "@/lib/http/parse";
import { route } from "@/lib/http/route";

export const POST = route("admin", async ({ request, id }) =>
  updateUser(id, await readBody(request, changesForm)),
);
