import { tokenIn } from "@/lib/auth/authenticate";
import { route } from "@/lib/http/route";
import { metricsFor } from "@/lib/monitoring/metrics";

export const GET = route("public", ({ request }) => metricsFor(tokenIn(request.headers)));
