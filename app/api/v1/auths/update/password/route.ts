import { createSession, withSessionCookie } from "@/lib/auth/session";
import { changePassword, passwordForm } from "@/lib/auth/sign-in";
import { readBody } from "@/lib/http/parse";
import { peerAddress } from "@/lib/http/peer";
import { route } from "@/lib/http/route";

export const POST = route("user", async ({ request, user }) => {
  await changePassword(user, await readBody(request, passwordForm), peerAddress(request));
  const session = await createSession(user);
  return withSessionCookie(request, session, session.token);
});
