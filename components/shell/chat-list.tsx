import clsx from "clsx";
import { Trash2 } from "lucide-react";
import Link from "next/link";
import { usePathname, useRouter } from "next/navigation";
import { useTranslations } from "next-intl";
import { type ReactNode, useEffect, useState } from "react";
import useSWRInfinite from "swr/infinite";
import { CHATS_PER_PAGE, type ChatSummary } from "@/lib/chats/events";
import { remove } from "../api";
import { Button } from "../ui/button";
import { ConfirmDialog } from "../ui/dialog";
import { Loaded } from "../ui/loaded";
import { MenuItem, RowMenu } from "../ui/menu";

const CHANGED = "sluice:chats";

export function refreshChatList(): void {
  dispatchEvent(new Event(CHANGED));
}

export function ChatList({ onLeave }: { onLeave?(): void }): ReactNode {
  const t = useTranslations();
  const path = usePathname();
  const router = useRouter();
  const pages = useSWRInfinite<ChatSummary[]>((page) => `/api/v1/chats?page=${page + 1}`);
  const { mutate } = pages;
  const [deleting, setDeleting] = useState<ChatSummary>();

  useEffect(() => {
    const refresh = (): void => void mutate();
    addEventListener(CHANGED, refresh);
    return () => removeEventListener(CHANGED, refresh);
  }, [mutate]);

  async function deleteChat({ id }: ChatSummary): Promise<void> {
    await remove(`/api/v1/chats/${id}`);
    if (path === `/c/${id}`) router.replace("/");
    refreshChatList();
  }

  const row = (chat: ChatSummary): ReactNode => {
    const current = path === `/c/${chat.id}`;
    return (
      <li
        key={chat.id}
        className={clsx("group flex items-center rounded-lg pr-1 hover:bg-muted", current && "bg-muted")}
      >
        <Link
          href={`/c/${chat.id}`}
          prefetch={false}
          aria-current={current ? "page" : undefined}
          className="min-w-0 flex-1 truncate rounded-lg px-2.5 py-2 -outline-offset-2"
          onClick={onLeave}
        >
          {chat.title}
        </Link>
        <div className="flex pointer-fine:opacity-0 focus-within:opacity-100 group-hover:opacity-100 has-aria-expanded:opacity-100">
          <RowMenu name={chat.title} small>
            <MenuItem icon={<Trash2 />} danger onSelect={() => setDeleting(chat)}>
              {t("common.delete")}
            </MenuItem>
          </RowMenu>
        </div>
      </li>
    );
  };

  return (
    <div className="mt-3 min-h-0 flex-1 overflow-y-auto">
      <h2 className="px-2.5 pb-1 font-medium text-muted-foreground text-xs">{t("sidebar.chats")}</h2>
      <Loaded from={pages}>
        {(data) => (
          <>
            {!data[0]?.length && <p className="px-2.5 py-2 text-muted-foreground">{t("sidebar.noChats")}</p>}
            <ul>{[...new Map(data.flat().map((chat) => [chat.id, chat])).values()].map(row)}</ul>
            {data.at(-1)?.length === CHATS_PER_PAGE && (
              <Button look="quiet" className="w-full" onClick={() => pages.setSize(pages.size + 1)}>
                {t("sidebar.older")}
              </Button>
            )}
          </>
        )}
      </Loaded>
      {deleting && (
        <ConfirmDialog
          title={t("sidebar.deleteTitle")}
          description={t("sidebar.deleteText", { title: deleting.title })}
          verb={t("common.delete")}
          onConfirm={() => deleteChat(deleting)}
          onClose={() => setDeleting(undefined)}
        />
      )}
    </div>
  );
}
