import { withSessionCookie } from "@/lib/auth/session";
import { route } from "@/lib/http/route";

export const POST = route("public", ({ request }) => withSessionCookie(request, { status: true }));
