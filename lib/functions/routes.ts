// The routes that /api/v1/functions and /api/v1/tools have in common, but for the type that they serve.
import { z } from "zod";
import type { FunctionType } from "@/lib/hosts/protocol";
import { query, readBody, readBytes } from "@/lib/http/parse";
import { type Handler, route } from "@/lib/http/route";
import { createFunction, newFunctionForm } from "./edit";
import { toDetails } from "./present";
import { functionsOfType } from "./registry";
import { importFunctions, readFunctionFile, toExport } from "./transfer";

export function routesFor(
  type: FunctionType,
): Record<"list" | "create" | "export" | "import" | "read", Handler> {
  const key = type === "tool" ? "tools" : "functions";
  const importForm = z.object({ [key]: z.array(z.unknown()) });
  return {
    list: route("admin", async () => (await functionsOfType(type)).map(toDetails)),
    create: route("admin", async ({ request, user }) =>
      toDetails(await createFunction(user.id, type, await readBody(request, newFunctionForm))),
    ),
    export: route("admin", async ({ request }) => {
      const withValves = /^(true|1)$/i.test(query(request, "include_valves") ?? "");
      return (await functionsOfType(type)).map((fn) => toExport(fn, withValves));
    }),
    import: route("admin", async ({ request, user }) =>
      importFunctions(user.id, type, (await readBody(request, importForm))[key] ?? []),
    ),
    read: route("admin", async ({ request }) =>
      readFunctionFile(query(request, "name") ?? "", await readBytes(request)),
    ),
  };
}
