import { progress } from "@/lib/hosts/launch";
import { route } from "@/lib/http/route";

export const GET = route("admin", ({ id }) => progress.get(id.toLowerCase()));
