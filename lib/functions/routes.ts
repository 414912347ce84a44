// The routes that /api/v1/functions and /api/v1/tools have in common, but for the kind that they serve.
import { z } from "zod";
import type { Kind } from "@/lib/hosts/protocol";
import { query, readBody, readBytes } from "@/lib/http/parse";
import { type Handler, route } from "@/lib/http/route";
import { bundledIn } from "./bundled";
import { createFunction, newFunctionForm } from "./edit";
import { toDetails } from "./present";
import { functionsOfKind } from "./registry";
import { importFunctions, readFunctionFile, toExport } from "./transfer";

export function routesFor(
  kind: Kind,
): Record<"bundled" | "list" | "create" | "export" | "import" | "read", Handler> {
  const importForm = z.object({ [kind]: z.array(z.unknown()) });
  return {
    bundled: route("admin", () => bundledIn(kind === "tools" ? "toolkits" : "filters")),
    list: route("admin", async () => (await functionsOfKind(kind)).map(toDetails)),
    create: route("admin", async ({ request, user }) =>
      toDetails(await createFunction(user, kind, await readBody(request, newFunctionForm))),
    ),
    export: route("admin", async ({ request }) => {
      const withValves = /^(true|1)$/i.test(query(request, "include_valves") ?? "");
      return (await functionsOfKind(kind)).map((fn) => toExport(fn, withValves));
    }),
    import: route("admin", async ({ request, user }) =>
      importFunctions(user, kind, (await readBody(request, importForm))[kind] ?? []),
    ),
    read: route("admin", async ({ request }) =>
      readFunctionFile(query(request, "name") ?? "", await readBytes(request)),
    ),
  };
}
