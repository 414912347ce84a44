import { getChat } from "@/lib/chats/queries";
import { exportChat, exportMarkdown } from "@/lib/chats/transfer/export";
import { download } from "@/lib/http/download";
import { query } from "@/lib/http/parse";
import { route } from "@/lib/http/route";

export const GET = route("user", async ({ request, user, id }) => {
  const chat = await getChat(user.id, id);
  const name = chat.title.slice(0, 60);
  return query(request, "format") === "markdown"
    ? download(`${name}.md`, "text/markdown; charset=utf-8", await exportMarkdown(chat, user.name))
    : download(
        `${name}.json`,
        "application/json",
        JSON.stringify([await exportChat(chat, { images: true })]),
      );
});
