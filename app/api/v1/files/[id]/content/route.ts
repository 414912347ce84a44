import { getFile, readFileBytes } from "@/lib/files/store";
import { route } from "@/lib/http/route";

export const GET = route("caller", async ({ reader, id }) => {
  const { filename, meta } = await getFile(reader, id);
  return new Response(new Uint8Array(await readFileBytes(id)), {
    headers: {
      "content-type": meta.content_type,
      "content-disposition": `attachment; filename*=UTF-8''${Buffer.from(filename).toString("hex").replace(/../g, "%$&")}`,
      // A stored page or drawing must not run as part of the app.
      "content-security-policy": "sandbox",
      "x-content-type-options": "nosniff",
      "cache-control": "private",
    },
  });
});
