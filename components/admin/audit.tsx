"use client";
import { History } from "lucide-react";
import { useLocale, useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { AUDIT_PER_PAGE, type AuditEntry } from "@/lib/monitoring/audit-actions";
import { Badge } from "../ui/badge";
import { Empty } from "../ui/empty";
import { Page, Row } from "./page";
import { PagedRows, usePages } from "./paged-rows";

const DETAILS = ["on", "off", "admin", "user", "pending", "password"] as const;

export function AuditList(): ReactNode {
  const t = useTranslations("audit");
  const locale = useLocale();
  const pages = usePages<AuditEntry>("/api/v1/audit");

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
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: its rows have no controls, and the keyboard must be able to scroll them */}
      <div tabIndex={0} className="space-y-4 rounded-xl">
        <PagedRows
          pages={pages}
          perPage={AUDIT_PER_PAGE}
          row={row}
          empty={<Empty icon={<History />} title={t("none")} text={t("noneText")} />}
          older={t("older")}
        />
      </div>
    </Page>
  );
}
