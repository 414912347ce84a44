import { createSession } from "@/lib/auth/session";
import { route } from "@/lib/http/route";

export const GET = route("account", ({ user }) => createSession(user));
