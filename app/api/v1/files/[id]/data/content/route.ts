import { getFile, readFileText } from "@/lib/files/store";
import { route } from "@/lib/http/route";

export const GET = route("caller", async ({ reader, id }) => ({
  content: await readFileText((await getFile(reader, id)).id),
}));
