import clsx from "clsx";
import Link from "next/link";
import { useLocale, useTranslations } from "next-intl";
import { memo, type ReactNode, useMemo } from "react";
import type { ChatSummary } from "@/lib/chats/events";
import { LoadMore } from "../ui/load-more";
import { Loaded } from "../ui/loaded";
import { usePath } from "../use-address";
import { ChatMenu } from "./chat-menu";
import { useChatList } from "./use-chat-list";

/** Each with the days that it reaches back from today's start. */
const PERIODS = [
  ["today", 0],
  ["yesterday", 1],
  ["week", 7],
  ["month", 30],
] as const;

export function ChatList({ archived = false, onLeave }: { archived?: boolean; onLeave?(): void }): ReactNode {
  const t = useTranslations("sidebar");
  const path = usePath();
  const list = useChatList(archived);
  const locale = useLocale();
  const months = useMemo(() => new Intl.DateTimeFormat(locale, { year: "numeric", month: "long" }), [locale]);

  function grouped(chats: ChatSummary[]): [string, ChatSummary[]][] {
    const now = new Date();
    const since = (days: number): number =>
      new Date(now.getFullYear(), now.getMonth(), now.getDate() - days).getTime();
    const groups = new Map<string, ChatSummary[]>();
    for (const chat of chats) {
      const time = chat.updated_at * 1000;
      const period = chat.pinned ? "pinned" : PERIODS.find(([, days]) => time >= since(days))?.[0];
      const name = period ? t(`periods.${period}`) : months.format(time);
      if (!groups.has(name)) groups.set(name, []);
      groups.get(name)?.push(chat);
    }
    return [...groups];
  }

  return (
    <Loaded from={list}>
      {(chats) => (
        <>
          {!chats.length && (
            <p className="px-2.5 py-2 text-muted-foreground">{t(archived ? "noArchived" : "noChats")}</p>
          )}
          {grouped(chats).map(([name, members]) => (
            <div key={name} className="pb-3">
              <h2 className="px-2.5 pb-1 font-medium text-muted-foreground text-xs">{name}</h2>
              <ul aria-label={name}>
                {members.map((chat) => (
                  <ChatRow key={chat.id} {...chat} current={path === `/c/${chat.id}`} onLeave={onLeave} />
                ))}
              </ul>
            </div>
          ))}
          {list.more && (
            <LoadMore key={chats.length} onMore={list.more}>
              {t("older")}
            </LoadMore>
          )}
        </>
      )}
    </Loaded>
  );
}

const ChatRow = memo(function ChatRow({
  current,
  onLeave,
  ...chat
}: ChatSummary & { current: boolean; onLeave?(): void }): ReactNode {
  return (
    <li className={clsx("group flex items-center rounded-lg pr-1 hover:bg-muted", current && "bg-muted")}>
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
        <ChatMenu chat={chat} />
      </div>
    </li>
  );
});
