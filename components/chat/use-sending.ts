import { useTranslations } from "next-intl";
import { useEffect, useLayoutEffect, useRef } from "react";
import { isTemporary } from "@/lib/chats/events";
import type { ChatMessage } from "@/lib/chats/message";
import type { ChatParams } from "@/lib/chats/params";
import type { Accepted } from "@/lib/chats/send";
import { api, remove } from "../api";
import { refreshChatList } from "../shell/use-chat-list";
import { moveSessionValue, setSessionValue, useSessionValue } from "../use-session-value";
import type { Outgoing } from "./actions";
import type { Selection } from "./use-selection";

interface Options {
  chatId: string | undefined;
  temporary: boolean;
  selection: Selection;
  begin(id: string, messages: ChatMessage[]): void;
  /** What the model offers may be what has changed. */
  onRefused(): unknown;
}

interface Sending {
  draftKey: string;
  /** Those of a chat that does not exist yet. */
  params: ChatParams;
  setParams(params: ChatParams): void;
  send(message: Outgoing): Promise<void>;
  /** For a new chat. What has been typed comes along. */
  toggleTemporary(): void;
}

const NEW_PARAMS = "sluice:params:new";
const keyOf = (chatId: string): string => `sluice:draft:${chatId}`;

/** Sends messages, and sees a new chat through to its address. */
export function useSending({ chatId, temporary, selection, begin, onRefused }: Options): Sending {
  const t = useTranslations("chat");
  const draftKey = keyOf(chatId ?? (temporary ? "temporary" : "new"));
  const params = useSessionValue<ChatParams>(NEW_PARAMS) ?? {};

  const carried = useRef<string>(undefined);
  useLayoutEffect(() => {
    if (carried.current) moveSessionValue(carried.current, draftKey);
    carried.current = undefined;
  }, [draftKey]);

  useEffect(() => {
    if (!chatId || !isTemporary(chatId)) return;
    return () => {
      if (decodeURIComponent(location.pathname).endsWith(chatId)) return;
      setSessionValue(keyOf(chatId), undefined);
      // If this fails, the server forgets the chat by itself.
      remove(`/api/v1/chats/${chatId}`).catch(() => {});
    };
  }, [chatId]);

  async function send(message: Outgoing): Promise<void> {
    const { model, chosen } = selection;
    if (!model) throw new Error(t("pickModel"));
    const from = location.href;
    const body = {
      ...(chatId ? { chat_id: chatId } : { temporary, params }),
      model: model.id,
      filter_ids: chosen.filters,
      tool_ids: chosen.tools,
      ...message,
    };
    const { chat_id, messages } = await api<Accepted>("/api/v1/chats/send", body).catch((error) => {
      onRefused();
      throw error;
    });
    if (!chatId && location.href === from) {
      begin(chat_id, messages);
      // The address reaches React a moment later. What is typed until then belongs to this chat too.
      carried.current = draftKey;
      history.replaceState(null, "", `/c/${chat_id}`);
    }
    if (!chatId) {
      selection.keepFor(chat_id);
      setSessionValue(NEW_PARAMS, undefined);
    }
    refreshChatList();
  }

  function toggleTemporary(): void {
    carried.current = draftKey;
    history.replaceState(null, "", temporary ? "/" : "/?temporary");
  }

  return { draftKey, params, setParams: (next) => setSessionValue(NEW_PARAMS, next), send, toggleTemporary };
}
