import { route } from "@/lib/http/route";
import { withFiles } from "@/lib/knowledge/records";

export const GET = route("caller", ({ reader, id }) => withFiles(reader, id));
