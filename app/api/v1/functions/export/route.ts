import { allFunctions } from "@/lib/functions/registry";
import { toExport } from "@/lib/functions/transfer";
import { query } from "@/lib/http/parse";
import { route } from "@/lib/http/route";

export const GET = route("admin", async ({ request }) => {
  const withValves = /^(true|1)$/i.test(query(request, "include_valves") ?? "");
  return (await allFunctions()).map((fn) => toExport(fn, withValves));
});
