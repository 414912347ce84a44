import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Dialog } from "../ui/dialog";
import { Tabs } from "../ui/tabs";
import { ApiKeys } from "./api-keys";
import { ChatData } from "./chat-data";
import { General } from "./general";
import { Profile } from "./profile";

export default function Settings({ onClose }: { onClose(): void }): ReactNode {
  const t = useTranslations("settings");
  return (
    <Dialog title={t("title")} onClose={onClose}>
      <Tabs
        className="min-h-80"
        tabs={{
          [t("general")]: <General />,
          [t("account")]: <Profile />,
          [t("apiKeys")]: <ApiKeys />,
          [t("chats")]: <ChatData />,
        }}
      />
    </Dialog>
  );
}
