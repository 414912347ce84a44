import { requestInfo } from "@/lib/api/request-info";
import { readBody } from "@/lib/http/parse";
import { route } from "@/lib/http/route";
import { tryForm } from "@/lib/workbench/sample";
import { tryFunction } from "@/lib/workbench/try";

export const POST = route("admin", async ({ request, user }) => {
  const { draft, sample } = await readBody(request, tryForm);
  return tryFunction(draft, sample, { user, request: requestInfo(request), signal: request.signal });
});
