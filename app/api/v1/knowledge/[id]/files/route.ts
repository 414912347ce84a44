import { page } from "@/lib/http/parse";
import { route } from "@/lib/http/route";
import { filesIn } from "@/lib/knowledge/records";

export const GET = route("caller", ({ request, reader, id }) => filesIn(reader, id, page(request)));
