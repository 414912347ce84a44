import { directory } from "@/lib/auth/users";
import { route } from "@/lib/http/route";

export const GET = route("user", directory);
