import { notFound } from "@/lib/core/errors";
import { query } from "@/lib/http/parse";
import { route } from "@/lib/http/route";
import { recordsVisibleTo } from "@/lib/models/entry";

export const GET = route("caller", async ({ request, user }) => {
  const id = query(request, "id") ?? "";
  const record = (await recordsVisibleTo(user)).find((one) => one.id === id);
  if (!record) throw notFound(`The model "${id}"`);
  return record;
});
