import { completed, completionForm } from "@/lib/api/completions";
import { readBody } from "@/lib/http/parse";
import { route } from "@/lib/http/route";

export const POST = route("caller", async ({ request, user }) =>
  completed(request, user, await readBody(request, completionForm)),
);
