import { complete, completionForm } from "@/lib/api/completions";
import { readBody } from "@/lib/http/parse";
import { streamingRoute } from "@/lib/http/streaming-route";

export const config = { api: { bodyParser: false, responseLimit: false, externalResolver: true } };

export default streamingRoute("POST", "caller", async ({ request, response, user }) =>
  complete(request, user, await readBody(request, completionForm), response),
);
