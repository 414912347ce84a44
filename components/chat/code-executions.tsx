import { SquareTerminal } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import type { CodeExecution } from "@/lib/chats/message";
import { Disclosure } from "../ui/disclosure";
import { Attachments } from "./attachments";

export function CodeExecutions({ runs }: { runs: CodeExecution[] | undefined }): ReactNode {
  const t = useTranslations("chat");
  const block = "wrap-anywhere whitespace-pre-wrap rounded-lg bg-sidebar p-3 font-mono text-xs empty:hidden";
  return runs?.map(({ id, name, code, result }) => (
    <Disclosure
      key={id}
      summary={
        <>
          <SquareTerminal className="size-4 shrink-0" />
          <span className="truncate">{name || t("code")}</span>
        </>
      }
    >
      <div className="space-y-2">
        <pre className={block}>{code}</pre>
        <pre className={block}>{result?.output}</pre>
        <pre className={`${block} text-danger`}>{result?.error}</pre>
        <Attachments files={result?.files} />
      </div>
    </Disclosure>
  ));
}
