import clsx from "clsx";
import { Ban, Check, ChevronRight, CircleAlert, Hand, LoaderCircle } from "lucide-react";
import { useTranslations } from "next-intl";
import { createContext, type ReactNode, use, useState } from "react";
import type { Question } from "@/lib/chats/events";
import type { ToolPart } from "@/lib/chats/message";
import { tryParse } from "@/lib/core/json";
import { Button } from "../ui/button";
import { orToast } from "../use-action";
import { answer } from "./questions";
import { Embed } from "./sandbox";

/** The chat's open questions, among which a card finds the request to allow its call. */
export const OpenQuestions = createContext<{ chatId: string; questions: Question[] }>({
  chatId: "",
  questions: [],
});

const ICONS = {
  waiting: <Hand className="text-warning" />,
  running: <LoaderCircle className="animate-spin" />,
  done: <Check className="text-success" />,
  failed: <CircleAlert className="text-danger" />,
  denied: <Ban />,
  interrupted: <Ban />,
};

export function ToolCard({ call }: { call: ToolPart }): ReactNode {
  const t = useTranslations("chat.tool");
  const [open, setOpen] = useState(false);
  const { name, state, ms, result, arguments: given } = call;
  return (
    <div className="space-y-2">
      <section
        aria-label={t("card", { name })}
        className={clsx("rounded-xl border bg-surface text-sm", state === "waiting" && "border-warning")}
      >
        <button
          type="button"
          aria-expanded={open}
          onClick={() => setOpen(!open)}
          className="group flex w-full items-center gap-2.5 rounded-xl px-3 py-2 text-left text-muted-foreground [&>svg]:size-4 [&>svg]:shrink-0"
        >
          {ICONS[state]}
          <span className="truncate font-medium font-mono text-[13px] text-foreground">{name}</span>
          <span className="ml-auto shrink-0 text-xs">
            {t(`states.${state}`)}
            {ms !== undefined &&
              ` · ${ms < 1000 ? t("milliseconds", { ms }) : t("seconds", { seconds: Math.round(ms / 100) / 10 })}`}
          </span>
          <ChevronRight className="transition-transform group-aria-expanded:rotate-90" />
        </button>
        {state === "waiting" ? (
          <Approval callId={call.id} />
        ) : (
          open && (
            <div className="space-y-2 px-3 pb-3">
              {given === undefined && <p className="text-muted-foreground">{t("withheld")}</p>}
              <Block
                label={t("arguments")}
                text={given && (JSON.stringify(tryParse(given), null, 2) ?? given)}
              />
              <Block label={t("result")} text={result} />
            </div>
          )
        )}
      </section>
      {call.embeds?.map((content) => (
        <Embed key={content} content={content} />
      ))}
    </div>
  );
}

function Approval({ callId }: { callId: string }): ReactNode {
  const t = useTranslations("chat.tool");
  const { chatId, questions } = use(OpenQuestions);
  const question = questions.find((one) => one.type === "approval" && one.callId === callId);
  if (question?.type !== "approval") return null;
  return (
    <div className="space-y-3 px-3 pb-3">
      <p role="alert">{t("ask")}</p>
      <Block label={t("arguments")} text={question.arguments} />
      <div className="flex gap-2">
        <Button look="primary" onClick={() => orToast(answer(chatId, question.id, true))}>
          {t("allow")}
        </Button>
        <Button onClick={() => orToast(answer(chatId, question.id, false))}>{t("deny")}</Button>
      </div>
    </div>
  );
}

function Block({ label, text }: { label: string; text: string | undefined }): ReactNode {
  if (text === undefined) return null;
  return (
    <div>
      <div className="mb-1 font-medium text-muted-foreground text-xs">{label}</div>
      <pre
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
        tabIndex={0}
        className="wrap-anywhere max-h-72 overflow-y-auto whitespace-pre-wrap rounded-lg bg-sidebar p-2.5 font-mono text-xs"
      >
        {text}
      </pre>
    </div>
  );
}
