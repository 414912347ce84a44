import { getFile } from "@/lib/files/store";
import { route } from "@/lib/http/route";

export const GET = route("caller", async ({ reader, id }) => {
  const { status = "pending", error } = (await getFile(reader, id)).data;
  return { status, error };
});
