import { getFile, readFileBytes } from "@/lib/files/store";
import { download } from "@/lib/http/download";
import { route } from "@/lib/http/route";

export const GET = route("caller", async ({ reader, id }) => {
  const { filename, meta } = await getFile(reader, id);
  return download(filename, meta.content_type, new Uint8Array(await readFileBytes(id)), "private");
});
