"use client";
import { Activity, Code, MessageSquare, RotateCw } from "lucide-react";
import { useLocale, useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import { TRACES_PER_PAGE } from "@/lib/traces/record";
import type { TraceSummary } from "@/lib/traces/store";
import { Button } from "../ui/button";
import { Empty } from "../ui/empty";
import { Checkbox, Select } from "../ui/field";
import { duration, OutcomeBadge } from "../workbench/timeline";
import TraceDialog from "../workbench/trace-dialog";
import { Page, Row } from "./page";
import { PagedRows, usePages } from "./paged-rows";

export function TraceList(): ReactNode {
  const t = useTranslations("traces");
  const locale = useLocale();
  const [source, setSource] = useState("");
  const [problems, setProblems] = useState(false);
  const [open, setOpen] = useState<number>();
  const pages = usePages<TraceSummary>("/api/v1/traces", {
    problems: String(problems),
    ...(source && { source }),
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
    <Button onClick={() => pages.mutate()}>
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
      <PagedRows
        pages={pages}
        perPage={TRACES_PER_PAGE}
        row={row}
        empty={<Empty icon={<Activity />} title={t("none")} text={t("noneText")} />}
        older={t("older")}
      />
      {open && <TraceDialog id={String(open)} onClose={() => setOpen(undefined)} />}
    </Page>
  );
}
