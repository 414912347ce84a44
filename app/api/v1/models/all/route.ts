import { route } from "@/lib/http/route";
import { modelOverview } from "@/lib/models/overview";

export const GET = route("admin", modelOverview);
