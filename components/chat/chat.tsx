"use client";
import { MessageSquareOff } from "lucide-react";
import { usePathname } from "next/navigation";
import { useTranslations } from "next-intl";
import { type ReactNode, useEffect, useLayoutEffect, useMemo, useRef, useState } from "react";
import useSWR from "swr";
import type { Accepted } from "@/lib/chats/send";
import type { FilterSummary } from "@/lib/functions/present";
import type { ModelEntry } from "@/lib/models/entry";
import { api } from "../api";
import { refreshChatList } from "../shell/chat-list";
import { TopBar } from "../shell/top-bar";
import { Badge } from "../ui/badge";
import { LinkButton } from "../ui/button";
import { Empty } from "../ui/empty";
import { Loaded } from "../ui/loaded";
import { Notice } from "../ui/notice";
import { orToast } from "../use-action";
import { moveSessionValue } from "../use-session-value";
import { ValvesDialog } from "../valves/dialog";
import { ChatSettings } from "./chat-settings";
import { Composer } from "./composer";
import { FilterBar } from "./filter-bar";
import { ModelPicker } from "./model-picker";
import { Questions } from "./questions";
import { OpenQuestions } from "./tool-card";
import { Transcript } from "./transcript";
import { useChat } from "./use-chat";
import { useSelection } from "./use-selection";
import { Welcome } from "./welcome";

const NO_MODELS: ModelEntry[] = [];

const draftKey = (chatId = "new"): string => `sluice:draft:${chatId}`;

export function Chat(): ReactNode {
  const t = useTranslations("chat");
  const chatId = /^\/c\/([^/]+)/.exec(usePathname())?.[1];
  const { chat, missing, offline, begin } = useChat(chatId);
  const listing = useSWR<{ data: ModelEntry[] }>("/api/models", {
    refreshInterval: (latest) => (latest?.data.length ? 60_000 : 3000),
  });
  const models = listing.data?.data ?? NO_MODELS;
  const last = chat?.messages.at(-1);
  const selection = useSelection(chatId, models, last?.model);
  const { model, chosen } = selection;
  const questions = chat?.questions;
  const open = useMemo(() => ({ chatId: chatId ?? "", questions: questions ?? [] }), [chatId, questions]);
  const [valvesOf, setValvesOf] = useState<FilterSummary>();

  useEffect(() => {
    document.title = chat?.title ? `${chat.title} · Sluice` : "Sluice";
  }, [chat?.title]);

  const carryDraft = useRef(false);
  useLayoutEffect(() => {
    if (carryDraft.current) moveSessionValue(draftKey(), draftKey(chatId));
    carryDraft.current = false;
  }, [chatId]);

  /** Without `content`, the last message is answered again. */
  async function send(content?: string, attachments?: string[]): Promise<void> {
    if (!model) throw new Error(t("pickModel"));
    const from = location.pathname;
    const body = {
      chat_id: chatId,
      model: model.id,
      filter_ids: chosen.filters,
      tool_ids: chosen.tools,
      content,
      attachments,
    };
    const { chat_id, messages } = await api<Accepted>("/api/v1/chats/send", body).catch((error) => {
      // What it offers may be what has changed.
      void listing.mutate();
      throw error;
    });
    if (!chatId && location.pathname === from) {
      begin(chat_id, messages);
      // The address reaches React a moment later. What is typed until then belongs to this chat too.
      carryDraft.current = true;
      history.replaceState(null, "", `/c/${chat_id}`);
    }
    if (!chatId) selection.keepFor(chat_id);
    refreshChatList();
  }

  if (missing) {
    return (
      <>
        <TopBar>{null}</TopBar>
        <Empty icon={<MessageSquareOff />} title={t("missing")} text={t("missingText")}>
          <LinkButton href="/">{t("startNew")}</LinkButton>
        </Empty>
      </>
    );
  }

  return (
    <>
      <TopBar>
        <h1 className="sr-only">{chat?.title || t("startNew")}</h1>
        <ModelPicker models={models} value={model} onChange={selection.setModel} />
        <div className="flex min-w-0 flex-1 justify-end gap-1 overflow-hidden">
          {chat?.tags.map((tag) => (
            <Badge key={tag}>{tag}</Badge>
          ))}
        </div>
        <ChatSettings model={model} onOpenValves={setValvesOf} />
      </TopBar>

      {chatId ? (
        <OpenQuestions value={open}>
          <Transcript
            key={chatId}
            messages={chat?.messages}
            models={models}
            onSend={(text) => orToast(send(text))}
          />
        </OpenQuestions>
      ) : (
        <div className="grid flex-1 place-items-center overflow-y-auto px-4">
          <Loaded from={listing}>{() => <Welcome model={model} />}</Loaded>
        </div>
      )}

      <div className="mx-auto w-full max-w-3xl space-y-2 px-3 pb-3 md:px-4 md:pb-5">
        {offline && <Notice tone="warning">{t("offline")}</Notice>}
        {last && listing.data && !model && <Notice tone="warning">{t("modelGone")}</Notice>}
        <Composer
          draftKey={draftKey(chatId)}
          ready={Boolean(model)}
          replying={last?.state === "streaming"}
          onSend={send}
          onStop={() => orToast(api(`/api/v1/chats/${chatId}/stop`, {}))}
        >
          <FilterBar selection={selection} onOpenValves={setValvesOf} />
        </Composer>
      </div>

      {chatId && chat && <Questions chatId={chatId} questions={chat.questions} />}
      {valvesOf && <ValvesDialog filter={valvesOf} kind="user" onClose={() => setValvesOf(undefined)} />}
    </>
  );
}
