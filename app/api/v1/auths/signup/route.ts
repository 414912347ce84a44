import { z } from "zod";
import { createSession, withSessionCookie } from "@/lib/auth/session";
import { checkSetupCode } from "@/lib/auth/setup";
import { accountForm, createUser } from "@/lib/auth/users";
import { readBody } from "@/lib/http/parse";
import { route } from "@/lib/http/route";

const form = accountForm.extend({ setup_code: z.string().optional() });

export const POST = route("public", async ({ request }) => {
  const account = await readBody(request, form);
  const user = await createUser(account, (first) => {
    if (first) checkSetupCode(request.headers, account.setup_code);
    return first ? "admin" : "pending";
  });
  const session = await createSession(user);
  return withSessionCookie(request, session, session.token);
});
