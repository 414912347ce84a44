import { page } from "@/lib/http/parse";
import { route } from "@/lib/http/route";
import { recordsVisibleTo } from "@/lib/models/entry";

const PAGE = 30;

export const GET = route("caller", async ({ request, user }) => {
  const records = await recordsVisibleTo(user);
  const end = page(request) * PAGE;
  return { items: records.slice(end - PAGE, end), total: records.length };
});
