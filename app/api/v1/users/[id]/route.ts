import { deleteUser } from "@/lib/auth/users";
import { route } from "@/lib/http/route";
import { deleteTraces } from "@/lib/traces/store";

export const DELETE = route("admin", async ({ id }) => {
  await deleteUser(id);
  await deleteTraces({ userId: id });
  return true;
});
