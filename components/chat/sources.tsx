import { ExternalLink, SquareTerminal } from "lucide-react";
import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import type { CodeExecution, Source } from "@/lib/chats/message";
import { Dialog } from "../ui/dialog";
import { Disclosure } from "../ui/disclosure";
import { Attachments, PILL } from "./attachments";

interface Citation {
  key: string;
  name: string;
  url: string | undefined;
  passages: Set<string>;
}

/** One citation for each place that passages came from, in the order that they are first named. */
function toCitations(sources: Source[]): Citation[] {
  const citations = new Map<string, Citation>();
  for (const { source, document, metadata } of sources) {
    for (const [i, passage] of (document.length ? document : [""]).entries()) {
      const key = metadata[i]?.source ?? source.id ?? source.url ?? source.name ?? "";
      const name = metadata[i]?.name ?? source.name ?? key;
      const url = [key, source.url, name].find((text) => /^https?:\/\//i.test(text ?? ""));
      const citation = citations.get(key) ?? { key, name, url, passages: new Set() };
      if (passage) citation.passages.add(passage);
      citations.set(key, citation);
    }
  }
  return [...citations.values()];
}

export function Sources({ sources }: { sources: Source[] | undefined }): ReactNode {
  const t = useTranslations("chat");
  const [open, setOpen] = useState<Citation>();
  if (!sources?.length) return null;
  return (
    <>
      <ul aria-label={t("sources")} className="flex flex-wrap gap-1.5">
        {toCitations(sources).map((citation, i) => (
          <li key={citation.key} className="max-w-64">
            <button type="button" className={PILL} onClick={() => setOpen(citation)}>
              <span className="font-semibold text-primary">{i + 1}</span>
              <span className="truncate">{citation.name || t("source")}</span>
            </button>
          </li>
        ))}
      </ul>
      {open && (
        <Dialog wide title={open.name || t("source")} onClose={() => setOpen(undefined)}>
          {open.url && (
            <a
              href={open.url}
              target="_blank"
              rel="noreferrer"
              className="wrap-anywhere flex items-center gap-1.5 text-primary underline"
            >
              <ExternalLink className="size-3.5 shrink-0" />
              {open.url}
            </a>
          )}
          {[...open.passages].map((passage) => (
            <blockquote key={passage} className="wrap-anywhere whitespace-pre-wrap border-l-2 pl-3">
              {passage}
            </blockquote>
          ))}
        </Dialog>
      )}
    </>
  );
}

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
