import { requestInfo } from "@/lib/api/request-info";
import { route } from "@/lib/http/route";
import { runCases } from "@/lib/workbench/cases";

export const POST = route("admin", ({ request, user, id }) =>
  runCases(id, { user, request: requestInfo(request), signal: request.signal }),
);
