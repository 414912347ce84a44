import { Readable } from "node:stream";
import { exportAll } from "@/lib/chats/transfer/export";
import { download } from "@/lib/http/download";
import { route } from "@/lib/http/route";

export const GET = route("user", ({ user }) => {
  const text = Readable.from(exportAll(user.id), { objectMode: false });
  return download("chats.json", "application/json", Readable.toWeb(text) as ReadableStream);
});
