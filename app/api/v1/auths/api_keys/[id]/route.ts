import { deleteApiKeys } from "@/lib/auth/api-keys";
import { notFound } from "@/lib/core/errors";
import { route } from "@/lib/http/route";

export const DELETE = route("user", async ({ user, id }) => {
  if (!(await deleteApiKeys(user.id, { id }))) throw notFound("The key");
  return true;
});
