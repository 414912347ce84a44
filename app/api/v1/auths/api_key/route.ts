// Open WebUI has one key for each user. Here that is the one without a name.
import { createApiKey, deleteApiKeys, listApiKeys } from "@/lib/auth/api-keys";
import { route } from "@/lib/http/route";

export const GET = route("user", async ({ user }) => ({
  api_key: (await listApiKeys(user.id)).find(({ name }) => !name)?.hint ?? null,
}));

export const POST = route("user", async ({ user }) => {
  await deleteApiKeys(user.id, { name: "" });
  return createApiKey(user.id, "");
});

export const DELETE = route("user", ({ user }) => deleteApiKeys(user.id, { name: "" }).then(() => true));
