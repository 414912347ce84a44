import { useEffect, useRef, useState } from "react";
import { toast } from "sonner";
import { applyEvent, type ChatEvent, type ChatState, type Notice } from "@/lib/chats/events";
import type { ChatMessage } from "@/lib/chats/message";
import { type ApiError, api } from "../api";
import { refreshChatList } from "../shell/use-chat-list";
import { loadRenderer } from "./markdown";
import { execute } from "./sandbox";

const NEW_CHAT: ChatState = {
  title: "",
  tags: [],
  pinned: false,
  archived: false,
  params: {},
  messages: [],
  forks: [],
  questions: [],
};
/** Events are drawn together, at most this often. */
const FRAME_MS = 30;
const RECONNECT_MS = 2000;

interface Followed {
  /** Absent while it loads. */
  chat: ChatState | undefined;
  missing: boolean;
  /** The connection to the server is lost, and is being made again. */
  offline: boolean;
  /** Shows a new chat's first messages at once, before the server's own account of it arrives. */
  begin(id: string, messages: ChatMessage[]): void;
}

/** Keeps a copy of a chat in step with the server, which owns it. */
export function useChat(id: string | undefined): Followed {
  const [copy, setCopy] = useState<{ id: string; chat?: ChatState; missing?: boolean }>();
  const [offline, setOffline] = useState(false);
  const latest = useRef(NEW_CHAT);

  useEffect(() => {
    if (!id) return;
    let source: EventSource | undefined;
    let drawing: ReturnType<typeof setTimeout> | undefined;
    let ended = false;

    function draw(): void {
      drawing = undefined;
      if (id) setCopy({ id, chat: latest.current });
      adjust();
    }

    function receive(event: ChatEvent): void {
      if (event.type === "notice") show(event.notice);
      else if (event.type === "deleted") gone();
      else {
        if (event.type === "snapshot" || (event.type === "chat" && event.fields.title)) refreshChatList();
        latest.current = applyEvent(latest.current, event);
        drawing ??= setTimeout(draw, event.type === "update" ? FRAME_MS : 0);
      }
    }

    function gone(): void {
      end();
      if (id) setCopy({ id, missing: true });
      refreshChatList();
    }

    // A browser allows six connections to a server, so a hidden tab with nothing to wait for gives up its own.
    function adjust(): void {
      if (ended) return;
      if (document.hidden && latest.current.messages.at(-1)?.state !== "streaming") close();
      else source ??= open();
    }

    function open(): EventSource {
      const opened = new EventSource(`/api/v1/chats/${id}/events`);
      opened.onopen = () => setOffline(false);
      opened.onmessage = ({ data }) => receive(JSON.parse(data));
      opened.onerror = async () => {
        close();
        const error = await api(`/api/v1/chats/${id}`).then(
          () => undefined,
          (error: ApiError) => error,
        );
        if (ended) return;
        if (error?.status === 404) return gone();
        setOffline(Boolean(error));
        setTimeout(adjust, RECONNECT_MS);
      };
      return opened;
    }

    function close(): void {
      source?.close();
      source = undefined;
    }

    function end(): void {
      ended = true;
      close();
      clearTimeout(drawing);
      setOffline(false);
      document.removeEventListener("visibilitychange", adjust);
    }

    source = open();
    // While the messages are on their way.
    loadRenderer().catch(() => {});
    document.addEventListener("visibilitychange", adjust);
    return end;
  }, [id]);

  const current = copy?.id === id ? copy : undefined;
  return {
    chat: id ? current?.chat : NEW_CHAT,
    missing: current?.missing ?? false,
    offline,
    begin: (id, messages) => setCopy({ id, chat: { ...NEW_CHAT, messages } }),
  };
}

function show(notice: Notice): void {
  if (notice.type === "notification") toast[notice.level](notice.content);
  else if (notice.type === "execute") void execute(notice.code);
  else dispatchEvent(new CustomEvent("sluice:event", { detail: { type: notice.name, data: notice.data } }));
}
