"use client";
import { TriangleAlert } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Empty } from "@/components/ui/empty";

export default function ErrorPage({ retry }: { retry(): void }): ReactNode {
  const t = useTranslations("common");
  return (
    <main className="grid h-dvh place-items-center">
      <Empty icon={<TriangleAlert />} title={t("pageFailed")}>
        <Button onClick={retry}>{t("retry")}</Button>
      </Empty>
    </main>
  );
}
