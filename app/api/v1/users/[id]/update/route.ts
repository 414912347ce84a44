import { z } from "zod";
import { role, setRole } from "@/lib/auth/users";
import { readBody } from "@/lib/http/parse";
import { route } from "@/lib/http/route";

const form = z.object({ role });

export const POST = route("admin", async ({ request, id }) =>
  setRole(id, (await readBody(request, form)).role),
);
