import { db } from "@/db/client";
import { route } from "@/lib/http/route";

export const GET = route("public", async () => {
  await db().execute("select 1");
  return { status: true };
});
