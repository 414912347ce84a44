"use client";
import { Activity, Code, MessageSquare, RotateCw } from "lucide-react";
import { useLocale, useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import useSWRInfinite from "swr/infinite";
import { TRACES_PER_PAGE } from "@/lib/traces/record";
import type { TraceSummary } from "@/lib/traces/store";
import { Button } from "../ui/button";
import { Empty } from "../ui/empty";
import { Checkbox, Select } from "../ui/field";
import { LoadMore } from "../ui/load-more";
import { Loaded } from "../ui/loaded";
import { duration, OutcomeBadge } from "../workbench/timeline";
import TraceDialog from "../workbench/trace-dialog";
import { Page, Row, Rows } from "./page";

export function TraceList(): ReactNode {
  const t = useTranslations("traces");
  const locale = useLocale();
  const [source, setSource] = useState("");
  const [problems, setProblems] = useState(false);
  const [open, setOpen] = useState<number>();
  const list = useSWRInfinite<TraceSummary[]>((_, earlier: TraceSummary[] | null) => {
    const before = earlier?.at(-1)?.id;
    return `/api/v1/traces?problems=${problems}${source && `&source=${source}`}${before ? `&before=${before}` : ""}`;
  });

  const row = ({ id, source, model, user, time, ms, outcome }: TraceSummary): ReactNode => (
    <Row
      key={id}
      icon={source === "api" ? <Code /> : <MessageSquare />}
      name={
        <button type="button" className="text-left" onClick={() => setOpen(id)}>
          {model}
        </button>
      }
      badges={<OutcomeBadge outcome={outcome} />}
      detail={[t(`sources.${source}`), user, new Date(time).toLocaleString(locale)].join(" · ")}
    >
      <span className="pr-2 text-muted-foreground text-xs tabular-nums">{duration(ms)}</span>
    </Row>
  );

  const refresh = (
    <Button onClick={() => list.mutate()}>
      <RotateCw />
      {t("refresh")}
    </Button>
  );
  return (
    <Page title={t("title")} text={t("text")} buttons={refresh}>
      <div className="flex flex-wrap items-center gap-4">
        <Select aria-label={t("source")} value={source} onChange={({ target }) => setSource(target.value)}>
          <option value="">{t("sources.all")}</option>
          <option value="api">{t("sources.api")}</option>
          <option value="chat">{t("sources.chat")}</option>
        </Select>
        <Checkbox checked={problems} onChange={({ target }) => setProblems(target.checked)}>
          {t("onlyProblems")}
        </Checkbox>
      </div>
      <Loaded from={list}>
        {(pages) =>
          pages[0]?.length ? (
            <Rows>{pages.flat().map(row)}</Rows>
          ) : (
            <Empty icon={<Activity />} title={t("none")} text={t("noneText")} />
          )
        }
      </Loaded>
      {list.data?.at(-1)?.length === TRACES_PER_PAGE && (
        <LoadMore key={list.data.length} onMore={() => list.setSize((list.data?.length ?? 0) + 1)}>
          {t("older")}
        </LoadMore>
      )}
      {open && <TraceDialog id={String(open)} onClose={() => setOpen(undefined)} />}
    </Page>
  );
}
