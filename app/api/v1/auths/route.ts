import { tokenIn } from "@/lib/auth/authenticate";
import { createSession } from "@/lib/auth/session";
import { route } from "@/lib/http/route";

// A session that was made from a key would outlive the key's revocation.
export const GET = route("account", ({ request, user }) =>
  tokenIn(request.headers).startsWith("sk-") ? user : createSession(user),
);
