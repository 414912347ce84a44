import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import useSWR from "swr";
import { functionPath } from "../../api";
import { Notice } from "../../ui/notice";

/** What a save is waiting for, where that is more than a moment: setting Python up, or installing packages. */
export function Progress({ id }: { id: string }): ReactNode {
  const t = useTranslations("functions");
  const { data } = useSWR<string | null>(id && functionPath(id, "/progress"), { refreshInterval: 400 });
  return (
    data && (
      <Notice title={t("preparing")}>
        <code className="line-clamp-1 text-xs">{data}</code>
      </Notice>
    )
  );
}
