import { parse } from "@/lib/core/parse";
import { route } from "@/lib/http/route";
import { listTraces, traceQuery } from "@/lib/traces/store";

export const GET = route("admin", ({ request }) =>
  listTraces(parse(traceQuery, Object.fromEntries(new URL(request.url).searchParams))),
);
