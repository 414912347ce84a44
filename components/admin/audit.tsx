"use client";
import { History } from "lucide-react";
import { useLocale, useTranslations } from "next-intl";
import type { ReactNode } from "react";
import useSWRInfinite from "swr/infinite";
import { AUDIT_PER_PAGE, type AuditEntry } from "@/lib/monitoring/audit-actions";
import { Badge } from "../ui/badge";
import { Empty } from "../ui/empty";
import { LoadMore } from "../ui/load-more";
import { Loaded } from "../ui/loaded";
import { Page, Row, Rows } from "./page";

const DETAILS = ["on", "off", "admin", "user", "pending", "password"] as const;

export function AuditList(): ReactNode {
  const t = useTranslations("audit");
  const locale = useLocale();
  const list = useSWRInfinite<AuditEntry[]>(
    (_, earlier: AuditEntry[] | null) => `/api/v1/audit${earlier ? `?before=${earlier.at(-1)?.id}` : ""}`,
  );

  const row = ({ id, author, action, subject, detail, created_at }: AuditEntry): ReactNode => (
    <Row
      key={id}
      icon={<History />}
      name={t(`actions.${action}`, { subject })}
      badges={DETAILS.filter((word) => detail.split(" ").includes(word)).map((word) => (
        <Badge key={word}>{t(`details.${word}`)}</Badge>
      ))}
      detail={`${author || t("command")} · ${new Date(created_at * 1000).toLocaleString(locale)}`}
    />
  );

  return (
    <Page title={t("title")} text={t("text")}>
      <Loaded from={list}>
        {(pages) =>
          pages[0]?.length ? (
            <Rows>{pages.flat().map(row)}</Rows>
          ) : (
            <Empty icon={<History />} title={t("none")} text={t("noneText")} />
          )
        }
      </Loaded>
      {list.data?.at(-1)?.length === AUDIT_PER_PAGE && (
        <LoadMore key={list.data.length} onMore={() => list.setSize((list.data?.length ?? 0) + 1)}>
          {t("older")}
        </LoadMore>
      )}
    </Page>
  );
}
