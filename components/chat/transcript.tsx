import { ArrowDown } from "lucide-react";
import { useTranslations } from "next-intl";
import { type ReactNode, useCallback, useLayoutEffect, useMemo, useRef, useState } from "react";
import type { ChatState } from "@/lib/chats/events";
import type { ModelEntry } from "@/lib/models/entry";
import { IconButton } from "../ui/button";
import { LoadMore } from "../ui/load-more";
import { Reply } from "./reply";
import { UserMessage } from "./user-message";

/** A long chat is drawn from its end, this many messages at a time. */
const PAGE = 8;

export function Transcript({ chat, models }: { chat: ChatState; models: ModelEntry[] }): ReactNode {
  const t = useTranslations("chat");
  const { messages, forks } = chat;
  const siblings = useMemo(() => new Map(forks.flatMap((ids) => ids.map((id) => [id, ids]))), [forks]);
  const [from, setFrom] = useState(messages.length - PAGE);
  const start = Math.max(0, Math.min(from, messages.length - PAGE));

  const scroller = useRef<HTMLDivElement>(null);
  const place = useRef({ following: true, top: 0, fromEnd: 0 });
  const [away, setAway] = useState(false);
  const follow = useCallback(() => {
    place.current.following = true;
    scroller.current?.scrollTo(0, scroller.current.scrollHeight);
  }, []);

  const last = messages.at(-1);
  const growing = last?.state === "streaming" && last.id;
  useLayoutEffect(() => {
    if (growing) follow();
  }, [growing, follow]);

  // biome-ignore lint/correctness/useExhaustiveDependencies: what is in view stays there when messages are added above it
  useLayoutEffect(() => {
    scroller.current?.scrollTo(0, scroller.current.scrollHeight - place.current.fromEnd);
  }, [from]);

  const keepAtEnd = useCallback(
    (content: HTMLDivElement) => {
      const observer = new ResizeObserver(() => place.current.following && follow());
      observer.observe(content);
      observer.observe(content.parentElement as HTMLElement);
      return () => observer.disconnect();
    },
    [follow],
  );

  function showEarlier(): void {
    const { scrollHeight = 0, scrollTop = 0 } = scroller.current ?? {};
    place.current.fromEnd = scrollHeight - scrollTop;
    setFrom(start - PAGE);
  }

  return (
    <div className="relative min-h-0 flex-1">
      <div
        ref={scroller}
        className="h-full overflow-y-auto [scrollbar-gutter:stable_both-edges]"
        onScroll={({ currentTarget: { scrollTop, scrollHeight, clientHeight } }) => {
          // Growth alone moves the end away too, so only scrolling up counts as leaving.
          if (scrollHeight - scrollTop - clientHeight < 24) place.current.following = true;
          else if (scrollTop < place.current.top) place.current.following = false;
          place.current.top = scrollTop;
          setAway(!place.current.following);
        }}
      >
        <div
          ref={keepAtEnd}
          className="relative mx-auto max-w-3xl space-y-6 px-4 pt-2 pb-6 text-[15px] leading-relaxed md:px-6"
        >
          {start > 0 && (
            <LoadMore key={start} onMore={showEarlier}>
              {t("earlier")}
            </LoadMore>
          )}
          {messages.slice(start).map((message) => {
            const common = { message, siblings: siblings.get(message.id) };
            return message.role === "user" ? (
              <UserMessage key={message.id} {...common} />
            ) : (
              <Reply key={message.id} {...common} models={models} last={message === last} />
            );
          })}
        </div>
      </div>
      {away && (
        <IconButton
          label={t("toEnd")}
          look="plain"
          className="absolute bottom-3 left-1/2 -translate-x-1/2 rounded-full! shadow-md"
          onClick={follow}
        >
          <ArrowDown />
        </IconButton>
      )}
    </div>
  );
}
