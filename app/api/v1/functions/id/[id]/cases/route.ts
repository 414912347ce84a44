import { readBody } from "@/lib/http/parse";
import { route } from "@/lib/http/route";
import { caseForm, listCases, saveCase } from "@/lib/workbench/cases";

export const GET = route("admin", ({ id }) => listCases(id));

export const POST = route("admin", async ({ request, id }) =>
  saveCase(id, await readBody(request, caseForm)),
);
