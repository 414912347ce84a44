import { query } from "@/lib/http/parse";
import { route } from "@/lib/http/route";
import { getModelRecord } from "@/lib/models/records";

export const GET = route("admin", ({ request }) => getModelRecord(query(request, "id") ?? ""));
