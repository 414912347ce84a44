import { createApiKey, listApiKeys } from "@/lib/auth/api-keys";
import { accountForm } from "@/lib/auth/users";
import { readBody } from "@/lib/http/parse";
import { route } from "@/lib/http/route";

const form = accountForm.pick({ name: true });

export const GET = route("user", ({ user }) => listApiKeys(user.id));

export const POST = route("user", async ({ request, user }) =>
  createApiKey(user.id, (await readBody(request, form)).name),
);
