import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { splitThinking } from "@/lib/chats/thinking";
import { Disclosure } from "../ui/disclosure";
import { Markdown } from "./markdown";

interface Props {
  text: string;
  growing: boolean;
}

export function ReplyText({ text, growing }: Props): ReactNode {
  const { reasoning = "", answer = text, open = false } = splitThinking(text) ?? {};
  return (
    <div className="space-y-2.5">
      {(reasoning || (open && growing)) && <Reasoning text={reasoning} growing={growing && open} />}
      {answer && <Markdown text={answer} growing={growing} />}
    </div>
  );
}

export function Reasoning({ text, growing }: Props): ReactNode {
  const t = useTranslations("chat");
  return (
    <Disclosure
      summary={<span className={growing ? "shimmer" : ""}>{t(growing ? "thinking" : "reasoning")}</span>}
    >
      <div className="border-l-2 pl-3 text-muted-foreground text-sm">
        <Markdown text={text} growing={growing} />
      </div>
    </Disclosure>
  );
}
