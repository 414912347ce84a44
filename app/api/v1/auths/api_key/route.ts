import { createApiKey, deleteApiKey, describeApiKey } from "@/lib/auth/api-keys";
import { route } from "@/lib/http/route";

export const GET = route("user", async ({ user }) => ({ api_key: await describeApiKey(user.id) }));

export const POST = route("user", async ({ user }) => ({ api_key: await createApiKey(user.id) }));

export const DELETE = route("user", ({ user }) => deleteApiKey(user.id).then(() => true));
