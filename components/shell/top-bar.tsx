import { PanelLeft } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { IconButton } from "../ui/button";
import { useShell } from "./context";

export function TopBar({ children }: { children: ReactNode }): ReactNode {
  const t = useTranslations("sidebar");
  const { sidebarHidden, toggleSidebar } = useShell();
  return (
    <div className="flex h-14 shrink-0 items-center gap-1 px-2 md:px-4">
      <IconButton
        label={t("open")}
        tip={null}
        className={sidebarHidden ? "" : "md:hidden"}
        onClick={toggleSidebar}
      >
        <PanelLeft />
      </IconButton>
      {children}
    </div>
  );
}
