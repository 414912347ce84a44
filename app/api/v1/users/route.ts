import { listUsers } from "@/lib/auth/users";
import { route } from "@/lib/http/route";

export const GET = route("admin", async () => {
  const users = await listUsers();
  return { users, total: users.length };
});
