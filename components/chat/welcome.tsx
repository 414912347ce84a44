import { MessageCircleDashed, Unplug } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import type { ModelEntry } from "@/lib/models/entry";
import { useShell } from "../shell/context";
import { LinkButton } from "../ui/button";
import { Empty } from "../ui/empty";
import { ModelIcon } from "../ui/picture";

export function Welcome({
  model,
  temporary,
}: {
  model: ModelEntry | undefined;
  temporary: boolean;
}): ReactNode {
  const t = useTranslations("chat");
  const admin = useShell().user.role === "admin";
  const connect = admin && <LinkButton href="/admin/connections">{t("connect")}</LinkButton>;
  if (!model) {
    return (
      <Empty icon={<Unplug />} title={t("noModels")} text={t(admin ? "noModelsAdmin" : "noModelsUser")}>
        {connect}
      </Empty>
    );
  }
  if (temporary)
    return <Empty icon={<MessageCircleDashed />} title={t("temporary")} text={t("temporaryText")} />;
  const echo = model.id === "echo";
  return (
    <div className="flex max-w-md flex-col items-center gap-3 py-6 text-center">
      <ModelIcon src={model.info?.meta.profile_image_url} className="size-12" />
      <h2 className="wrap-anywhere font-semibold text-2xl tracking-tight">{model.name}</h2>
      <p className="wrap-anywhere text-muted-foreground">
        {model.info?.meta.description || t(echo ? "echo" : "welcome")}
      </p>
      {echo && connect}
    </div>
  );
}
