import { route } from "@/lib/http/route";
import { recordsVisibleTo } from "@/lib/models/entry";

export const GET = route("admin", ({ user }) => recordsVisibleTo(user));
