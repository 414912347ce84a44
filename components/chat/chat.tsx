"use client";
import { MessageCircleDashed, MessageSquareOff, SlidersHorizontal } from "lucide-react";
import dynamic from "next/dynamic";
import { useTranslations } from "next-intl";
import { type ReactNode, useEffect, useMemo, useRef, useState } from "react";
import useSWR from "swr";
import { isTemporary } from "@/lib/chats/events";
import type { FilterSummary } from "@/lib/functions/present";
import type { ModelEntry } from "@/lib/models/entry";
import { api } from "../api";
import { useShortcut } from "../keys";
import { ChatMenu, changeChat } from "../shell/chat-menu";
import { TopBar } from "../shell/top-bar";
import { Badge } from "../ui/badge";
import { IconButton, LinkButton } from "../ui/button";
import { Empty } from "../ui/empty";
import { Loaded, Placeholder } from "../ui/loaded";
import { Notice } from "../ui/notice";
import { orToast } from "../use-action";
import { usePath, useQuery } from "../use-address";
import { Actions, type ChatActions } from "./actions";
import { Composer } from "./composer";
import { FilterBar } from "./filter-bar";
import { ModelPicker } from "./model-picker";
import { Questions } from "./questions";
import { OpenQuestions } from "./tool-card";
import { Transcript } from "./transcript";
import { useChat } from "./use-chat";
import { useSelection } from "./use-selection";
import { useSending } from "./use-sending";
import { Welcome } from "./welcome";

const ChatSettings = dynamic(() => import("./chat-settings"), { ssr: false });
const ValvesDialog = dynamic(() => import("../valves/dialog").then((module) => module.ValvesDialog), {
  ssr: false,
});

const NO_MODELS: ModelEntry[] = [];

export function Chat(): ReactNode {
  const t = useTranslations();
  const chatId = /^\/c\/([^/]+)/.exec(usePath().replace(/%3A/i, ":"))?.[1];
  const asked = useQuery().has("temporary");
  const temporary = chatId ? isTemporary(chatId) : asked;
  const { chat, missing, offline, begin } = useChat(chatId);
  const listing = useSWR<{ data: ModelEntry[] }>("/api/models", {
    refreshInterval: (latest) => (latest?.data.length ? 60_000 : 3000),
  });
  const models = listing.data?.data ?? NO_MODELS;
  const last = chat?.messages.at(-1);
  const selection = useSelection(chatId, models, chat?.messages.findLast(({ model }) => model)?.model);
  const { model } = selection;
  const sending = useSending({ chatId, temporary, selection, begin, onRefused: () => listing.mutate() });
  const params = chatId ? chat?.params : sending.params;
  const questions = chat?.questions;
  const open = useMemo(() => ({ chatId: chatId ?? "", questions: questions ?? [] }), [chatId, questions]);
  const [settings, setSettings] = useState(false);
  const [valvesOf, setValvesOf] = useState<FilterSummary>();
  const replying = last?.state === "streaming";
  const stop = (): void => orToast(api(`/api/v1/chats/${chatId}/stop`, {}));
  useShortcut("stop", () => replying && stop());

  const latest = useRef({ sending, selection });
  useEffect(() => {
    latest.current = { sending, selection };
  });
  const actions = useMemo(
    (): ChatActions => ({
      send: (message) => latest.current.sending.send(message),
      press: (button, id) =>
        api(`/api/chat/actions/${encodeURIComponent(button)}`, {
          chat_id: chatId,
          id,
          filter_ids: latest.current.selection.chosen.filters,
        }),
      showBranch: (message_id) => api(`/api/v1/chats/${chatId}/branch`, { message_id }),
    }),
    [chatId],
  );

  const title = temporary ? t("chat.temporary") : chat?.title;
  useEffect(() => {
    document.title = title ? `${title} · Sluice` : "Sluice";
  }, [title]);

  if (missing) {
    return (
      <>
        <TopBar>{null}</TopBar>
        <Empty
          icon={<MessageSquareOff />}
          title={t("chat.missing")}
          text={t(temporary ? "chat.temporaryGone" : "chat.missingText")}
        >
          <LinkButton href="/">{t("chat.startNew")}</LinkButton>
        </Empty>
      </>
    );
  }

  return (
    <>
      <TopBar>
        <h1 className="sr-only">{title || t("chat.startNew")}</h1>
        <ModelPicker models={models} value={model} onChange={selection.setModel} />
        <div className="flex min-w-0 flex-1 justify-end gap-1 overflow-hidden">
          {chatId && temporary && <Badge>{t("chat.temporary")}</Badge>}
          {chat?.archived && <Badge>{t("sidebar.archivedMark")}</Badge>}
          {chat?.tags.map((tag) => (
            <Badge key={tag}>{tag}</Badge>
          ))}
        </div>
        {!chatId && (
          <IconButton
            label={t("chat.temporary")}
            aria-pressed={temporary}
            look={temporary ? "lit" : "quiet"}
            onClick={sending.toggleTemporary}
          >
            <MessageCircleDashed />
          </IconButton>
        )}
        <IconButton
          label={t("chatSettings.title")}
          look={Object.keys(params ?? {}).length ? "lit" : "quiet"}
          onClick={() => setSettings(true)}
        >
          <SlidersHorizontal />
        </IconButton>
        {chatId && chat && <ChatMenu chat={{ ...chat, id: chatId }} name={t("sidebar.thisChat")} />}
      </TopBar>

      {chatId && chat ? (
        <OpenQuestions value={open}>
          <Actions value={replying ? undefined : actions}>
            <Transcript key={chatId} chat={chat} models={models} />
          </Actions>
        </OpenQuestions>
      ) : chatId ? (
        <div className="mx-auto w-full max-w-3xl flex-1 px-6 pt-2">
          <Placeholder />
        </div>
      ) : (
        <div className="grid flex-1 place-items-center overflow-y-auto px-4">
          <Loaded from={listing}>{() => <Welcome model={model} temporary={temporary} />}</Loaded>
        </div>
      )}

      <div className="mx-auto w-full max-w-3xl space-y-2 px-3 pb-3 md:px-4 md:pb-5">
        {offline && <Notice tone="warning">{t("chat.offline")}</Notice>}
        {last && listing.data && !model && <Notice tone="warning">{t("chat.modelGone")}</Notice>}
        <Composer
          draftKey={sending.draftKey}
          temporary={temporary}
          ready={Boolean(model)}
          replying={replying}
          onSend={(content, attachments) => sending.send({ content, attachments })}
          onStop={stop}
        >
          <FilterBar selection={selection} onOpenValves={setValvesOf} />
        </Composer>
      </div>

      {chatId && chat && <Questions chatId={chatId} questions={chat.questions} />}
      {settings && params && (
        <ChatSettings
          model={model}
          params={params}
          onSave={(params) => (chatId ? changeChat(chatId, { params }) : sending.setParams(params))}
          onOpenValves={setValvesOf}
          onClose={() => setSettings(false)}
        />
      )}
      {valvesOf && <ValvesDialog filter={valvesOf} kind="user" onClose={() => setValvesOf(undefined)} />}
    </>
  );
}
