import { useEffect } from "react";
import useSWRInfinite from "swr/infinite";
import { CHATS_PER_PAGE, type ChatSummary } from "@/lib/chats/events";

const CHANGED = "sluice:chats";

export function refreshChatList(): void {
  dispatchEvent(new Event(CHANGED));
}

interface ChatPages {
  data: ChatSummary[] | undefined;
  error: Error | undefined;
  mutate(): unknown;
  /** Absent once all are loaded. */
  more: (() => void) | undefined;
}

export function useChatList(archived: boolean): ChatPages {
  const { data, error, mutate, setSize } = useSWRInfinite<ChatSummary[]>(
    (page) => `/api/v1/chats?page=${page + 1}&archived=${archived}`,
    { revalidateOnMount: true },
  );
  useEffect(() => {
    const refresh = (): void => void mutate();
    addEventListener(CHANGED, refresh);
    return () => removeEventListener(CHANGED, refresh);
  }, [mutate]);
  return {
    // A chat that moved between two requests is on both pages.
    data: data && [...new Map(data.flat().map((chat) => [chat.id, chat])).values()],
    error,
    mutate,
    more: data?.at(-1)?.length === CHATS_PER_PAGE ? () => void setSize(data.length + 1) : undefined,
  };
}
