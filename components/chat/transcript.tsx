import { type ReactNode, useCallback, useEffect, useRef } from "react";
import { type ChatMessage, contentOf } from "@/lib/chats/message";
import type { ModelEntry } from "@/lib/models/entry";
import { Placeholder } from "../ui/loaded";
import { Attachments } from "./attachments";
import { Reply } from "./reply";

interface Props {
  messages: ChatMessage[] | undefined;
  models: ModelEntry[];
  /** Without text, the last message is answered again. */
  onSend(text?: string): void;
}

export function Transcript({ messages, models, onSend }: Props): ReactNode {
  const following = useRef(true);
  const lastTop = useRef(0);
  const lastId = messages?.at(-1)?.id;

  useEffect(() => {
    if (lastId) following.current = true;
  }, [lastId]);

  const keepAtEnd = useCallback((content: HTMLDivElement) => {
    const scroller = content.parentElement as HTMLElement;
    const observer = new ResizeObserver(
      () => following.current && scroller.scrollTo(0, scroller.scrollHeight),
    );
    observer.observe(content);
    observer.observe(scroller);
    return () => observer.disconnect();
  }, []);

  return (
    <div
      className="min-h-0 flex-1 overflow-y-auto [scrollbar-gutter:stable_both-edges]"
      onScroll={({ currentTarget: { scrollTop, scrollHeight, clientHeight } }) => {
        // Growth alone moves the end away too, so only scrolling up counts as leaving.
        if (scrollHeight - scrollTop - clientHeight < 24) following.current = true;
        else if (scrollTop < lastTop.current) following.current = false;
        lastTop.current = scrollTop;
      }}
    >
      <div
        ref={keepAtEnd}
        className="relative mx-auto max-w-3xl space-y-6 px-4 pt-2 pb-6 text-[15px] leading-relaxed md:px-6"
      >
        {!messages && <Placeholder />}
        {messages?.map((message) =>
          message.role === "user" ? (
            <article key={message.id} className="ml-auto flex max-w-[85%] flex-col items-end gap-2">
              <Attachments files={message.files} />
              <div
                dir="auto"
                className="wrap-anywhere whitespace-pre-wrap rounded-2xl bg-muted px-4 py-2.5 empty:hidden"
              >
                {contentOf(message)}
              </div>
            </article>
          ) : (
            <Reply
              key={message.id}
              message={message}
              models={models}
              onSend={message.id === lastId ? onSend : undefined}
            />
          ),
        )}
      </div>
    </div>
  );
}
