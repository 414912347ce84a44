import { route } from "@/lib/http/route";
import { bundledToolkits } from "@/lib/tools/bundled";

export const GET = route("admin", bundledToolkits);
