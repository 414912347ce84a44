import { ExternalLink } from "lucide-react";
import { useTranslations } from "next-intl";
import { createContext, type ReactNode, use, useMemo, useState } from "react";
import type { Source } from "@/lib/chats/message";
import { Dialog } from "../ui/dialog";
import { PILL } from "./attachments";

interface Citation {
  number: number;
  name: string;
  url: string | undefined;
  /** Each passage's page. */
  passages: Map<string, number | undefined>;
}

/** One citation for each place that passages came from. Those that the model was given numbers for keep them. */
function toCitations(sources: Source[]): Citation[] {
  const citations = new Map<string, Citation>();
  const taken = new Set(sources.map(({ number }) => number));
  let free = 0;
  const nextFree = (): number => (taken.has(++free) ? nextFree() : free);
  for (const { number, source, document, metadata } of sources) {
    for (const [i, passage] of (document.length ? document : [""]).entries()) {
      const place = metadata[i]?.source ?? source.id ?? source.url ?? source.name ?? "";
      const key = number ? `#${number}` : place;
      const name = metadata[i]?.name ?? source.name ?? place;
      const url = [place, source.url, name].find((text) => /^https?:\/\//i.test(text ?? ""));
      const citation = citations.get(key) ?? { number: number ?? nextFree(), name, url, passages: new Map() };
      if (passage) citation.passages.set(passage, metadata[i]?.page);
      citations.set(key, citation);
    }
  }
  return [...citations.values()].sort((a, b) => a.number - b.number);
}

const Context = createContext<{ citations: Citation[]; open(citation: Citation): void }>({
  citations: [],
  open() {},
});

/** Lets the marks and the list inside it open a reply's passages. */
export function Citations({
  sources,
  children,
}: {
  sources: Source[] | undefined;
  children: ReactNode;
}): ReactNode {
  const t = useTranslations("chat");
  const [shown, open] = useState<Citation>();
  const value = useMemo(() => ({ citations: toCitations(sources ?? []), open }), [sources]);
  return (
    <Context value={value}>
      {children}
      {shown && (
        <Dialog
          wide
          title={shown.name || t("source")}
          description={!shown.passages.size && !shown.url && t("noPassages")}
          onClose={() => open(undefined)}
        >
          {shown.url && (
            <a
              href={shown.url}
              target="_blank"
              rel="noreferrer"
              className="wrap-anywhere flex items-center gap-1.5 text-primary underline"
            >
              <ExternalLink className="size-3.5 shrink-0" />
              {shown.url}
            </a>
          )}
          {[...shown.passages].map(([passage, page]) => (
            <blockquote key={passage} className="wrap-anywhere whitespace-pre-wrap border-l-2 pl-3">
              {page !== undefined && (
                <div className="mb-1 font-medium text-muted-foreground text-xs">
                  {t("page", { page: page + 1 })}
                </div>
              )}
              {passage}
            </blockquote>
          ))}
        </Dialog>
      )}
    </Context>
  );
}

export function SourceList(): ReactNode {
  const t = useTranslations("chat");
  const { citations, open } = use(Context);
  if (!citations.length) return null;
  return (
    <ul aria-label={t("sources")} className="flex flex-wrap gap-1.5">
      {citations.map((citation) => (
        <li key={citation.number} className="max-w-64">
          <button type="button" className={PILL} onClick={() => open(citation)}>
            <span className="font-semibold text-primary">{citation.number}</span>
            <span className="truncate">{citation.name || t("source")}</span>
          </button>
        </li>
      ))}
    </ul>
  );
}

/** A mark such as `[1]` or `[1, 2]`. It stays text unless the reply has those sources. */
export function CitationMark({ text }: { text: string }): ReactNode {
  const t = useTranslations("chat");
  const { citations, open } = use(Context);
  const cited = [...new Set(text.match(/\d+/g))].map((number) =>
    citations.find((one) => one.number === Number(number)),
  );
  if (!cited.every((one) => one !== undefined)) return text;
  return cited.map((citation) => (
    <button
      key={citation.number}
      type="button"
      title={citation.name}
      aria-label={t("citation", { number: citation.number })}
      onClick={() => open(citation)}
      className="mx-0.5 inline-grid h-4.5 min-w-4.5 place-items-center rounded-full bg-primary-soft px-1 align-text-top font-semibold text-[11px] text-primary leading-none hover:ring-1"
    >
      {citation.number}
    </button>
  ));
}
