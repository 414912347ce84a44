import { Compass } from "lucide-react";
import { getTranslations } from "next-intl/server";
import type { ReactNode } from "react";
import { LinkButton } from "@/components/ui/button";
import { Empty } from "@/components/ui/empty";

export default async function NotFound(): Promise<ReactNode> {
  const t = await getTranslations("common");
  return (
    <main className="grid h-dvh place-items-center">
      <Empty icon={<Compass />} title={t("notFound")} text={t("notFoundText")}>
        <LinkButton href="/">{t("backToChat")}</LinkButton>
      </Empty>
    </main>
  );
}
