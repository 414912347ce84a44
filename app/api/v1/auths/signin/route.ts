import { createSession, withSessionCookie } from "@/lib/auth/session";
import { signIn, signInForm } from "@/lib/auth/sign-in";
import { readBody } from "@/lib/http/parse";
import { peerAddress } from "@/lib/http/peer";
import { route } from "@/lib/http/route";

export const POST = route("public", async ({ request }) => {
  const session = await createSession(
    await signIn(await readBody(request, signInForm), peerAddress(request)),
  );
  return withSessionCookie(request, session, session.token);
});
