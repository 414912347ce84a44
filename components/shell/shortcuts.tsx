import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { isMac, SHORTCUTS } from "../keys";
import { Dialog } from "../ui/dialog";

export function Shortcuts({ onClose }: { onClose(): void }): ReactNode {
  const t = useTranslations("shortcuts");
  const labels: Record<string, string> = { Mod: isMac() ? "⌘" : "Ctrl", Escape: "Esc", ArrowUp: "↑" };
  return (
    <Dialog title={t("title")} onClose={onClose}>
      <dl className="space-y-2.5">
        {Object.entries(SHORTCUTS).map(([name, keys]) => (
          <div key={name} className="flex items-center justify-between gap-4">
            <dt>{t(name as keyof typeof SHORTCUTS)}</dt>
            <dd className="flex gap-1">
              {keys.split("+").map((key) => (
                <kbd key={key} className="rounded-md border bg-muted px-1.5 py-0.5 font-sans text-xs">
                  {labels[key] ?? key}
                </kbd>
              ))}
            </dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}
