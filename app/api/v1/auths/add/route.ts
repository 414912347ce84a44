import { createSession } from "@/lib/auth/session";
import { accountForm, createUser, role } from "@/lib/auth/users";
import { readBody } from "@/lib/http/parse";
import { route } from "@/lib/http/route";

const form = accountForm.extend({ role: role.default("pending") });

export const POST = route("admin", async ({ request }) => {
  const account = await readBody(request, form);
  return createSession(await createUser(account, () => account.role));
});
