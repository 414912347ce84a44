import { accountForm, updateUser } from "@/lib/auth/users";
import { readBody } from "@/lib/http/parse";
import { route } from "@/lib/http/route";

const form = accountForm.pick({ name: true });

export const POST = route("user", async ({ request, user }) =>
  updateUser(user.id, await readBody(request, form)),
);
