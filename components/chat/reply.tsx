import { ArrowRight, ShieldCheck, Star } from "lucide-react";
import { useTranslations } from "next-intl";
import { memo, type ReactNode } from "react";
import { type ChatMessage, contentOf } from "@/lib/chats/message";
import { withoutThinking } from "@/lib/chats/thinking";
import type { ModelEntry } from "@/lib/models/entry";
import { inUserLanguage } from "../server-text";
import { CopyButton } from "../ui/copy-button";
import { Notice } from "../ui/notice";
import { ModelIcon } from "../ui/picture";
import { Attachments } from "./attachments";
import { Citations, SourceList } from "./citations";
import { CodeExecutions } from "./code-executions";
import {
  ActionButton,
  CONTROLS,
  FollowUps,
  Regenerate,
  TokenCount,
  TraceButton,
  Versions,
} from "./message-controls";
import { Embed } from "./sandbox";
import { StatusLine } from "./status-line";
import { Reasoning, ReplyText } from "./text-part";
import { ToolCard } from "./tool-card";

interface Props {
  message: ChatMessage;
  models: ModelEntry[];
  siblings: string[] | undefined;
  last: boolean;
}

export const Reply = memo(function Reply({ message, models, siblings, last }: Props): ReactNode {
  const t = useTranslations("chat");
  const { parts, state, error, routedTo, statusHistory = [] } = message;
  const streaming = state === "streaming";
  const text = streaming ? "" : withoutThinking(contentOf(message));
  const entry = (id: string | undefined): ModelEntry | undefined => models.find((model) => model.id === id);
  const ending = state === "stopped" || state === "interrupted" ? state : message.finishReason;
  // Nothing is growing: the model has yet to begin, or to go on after its tools.
  const idle =
    parts.at(-1)?.type !== "text" &&
    parts.at(-1)?.type !== "reasoning" &&
    !parts.some((part) => part.type === "tool" && (part.state === "running" || part.state === "waiting"));
  const status = statusHistory.at(-1);
  const working = status && !status.hidden && !status.done;

  return (
    <Citations sources={message.sources}>
      <article aria-busy={streaming} className="space-y-2.5">
        <div className="flex items-center gap-2 font-medium text-sm">
          <ModelIcon src={entry(message.model)?.info?.meta.profile_image_url} />
          <span className="truncate">{entry(message.model)?.name ?? message.model}</span>
          {routedTo && (
            <span className="flex min-w-0 items-center gap-2 text-muted-foreground">
              <ArrowRight role="img" aria-label={t("routedTo")} className="size-3.5 shrink-0" />
              <span className="truncate">{entry(routedTo)?.name ?? routedTo}</span>
            </span>
          )}
          {message.favorite && (
            <Star role="img" aria-label={t("favorite")} className="size-4 fill-current text-warning" />
          )}
        </div>

        <StatusLine history={statusHistory} live={streaming} />
        <Attachments files={message.files} />
        {[...new Set(message.embeds)].map((content) => (
          <Embed key={content} content={content} />
        ))}

        {parts.map((part, i) => {
          const growing = streaming && i === parts.length - 1;
          if (part.type === "tool") return <ToolCard key={part.id} call={part} />;
          const Text = part.type === "text" ? ReplyText : Reasoning;
          // biome-ignore lint/suspicious/noArrayIndexKey: parts are only ever added at the end
          return <Text key={i} text={part.text} growing={growing} />;
        })}

        {streaming && message.held && (
          <p role="status" className="flex items-center gap-2 text-muted-foreground text-sm">
            <ShieldCheck className="size-4 shrink-0" />
            <span className="shimmer">{t("held")}</span>
          </p>
        )}
        {streaming && !message.held && idle && !working && (
          <div
            role="status"
            aria-label={t("waiting")}
            className="my-3 ml-1.5 size-3 animate-pulse rounded-full bg-primary"
          />
        )}

        {message.toolLimit && <Notice tone="warning">{t(`toolLimits.${message.toolLimit}`)}</Notice>}
        <CodeExecutions runs={message.codeExecutions} />
        <SourceList />
        {error && (
          <Notice
            tone="danger"
            title={
              error.filter &&
              t(error.code === "filter_refused" ? "refusedBy" : "failedIn", { name: error.filter.name })
            }
            action={last && !streaming && <Regenerate id={message.id} retry />}
          >
            {inUserLanguage(error.message)}
          </Notice>
        )}

        {!streaming && (
          <div className={`${CONTROLS} -ml-1.5 empty:hidden`}>
            <Versions id={message.id} siblings={siblings} />
            {text && <CopyButton text={text} small />}
            {!(error && last) && <Regenerate id={message.id} />}
            {entry(message.model)?.actions.map((button) => (
              <ActionButton key={button.id} button={button} id={message.id} />
            ))}
            <TraceButton id={message.id} />
            <TokenCount usage={message.usage} />
            {(ending === "stopped" ||
              ending === "interrupted" ||
              ending === "length" ||
              ending === "content_filter") && (
              <span className="ml-1.5">{t(message.unsent ? "ending.unsent" : `ending.${ending}`)}</span>
            )}
          </div>
        )}

        {last && <FollowUps suggestions={message.followUps} />}
      </article>
    </Citations>
  );
});
