import { readFunctionFile } from "@/lib/functions/transfer";
import { query, readBytes } from "@/lib/http/parse";
import { route } from "@/lib/http/route";

export const POST = route("admin", async ({ request }) =>
  readFunctionFile(query(request, "name") ?? "", await readBytes(request)),
);
