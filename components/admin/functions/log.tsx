import clsx from "clsx";
import { useLocale, useTranslations } from "next-intl";
import type { ReactNode } from "react";
import useSWR from "swr";
import type { LogLine } from "@/lib/hosts/log";
import { functionPath } from "../../api";
import { Dialog } from "../../ui/dialog";
import { Loaded } from "../../ui/loaded";

export function LogDialog({ fn, onClose }: { fn: { id: string; name: string }; onClose(): void }): ReactNode {
  const t = useTranslations("functions");
  const locale = useLocale();
  const log = useSWR<LogLine[]>(functionPath(fn.id, "/log"), { refreshInterval: 2000 });
  return (
    <Dialog wide title={t("logOf", { name: fn.name })} description={t("logText")} onClose={onClose}>
      <Loaded from={log}>
        {(lines) => (
          // Reversed, so that it starts at its end and stays there as lines come in.
          <div
            role="log"
            // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
            tabIndex={0}
            className="flex max-h-[60dvh] flex-col-reverse overflow-y-auto rounded-lg bg-sidebar p-3 font-mono text-xs"
          >
            <div className="space-y-1">
              {!lines.length && <p className="text-muted-foreground">{t("logEmpty")}</p>}
              {lines.map(({ time, level, text }, i) => (
                // biome-ignore lint/suspicious/noArrayIndexKey: lines hold no state
                <div key={i} className="flex gap-3">
                  <time className="shrink-0 text-muted-foreground">
                    {new Date(time).toLocaleTimeString(locale)}
                  </time>
                  <span
                    className={clsx("wrap-anywhere whitespace-pre-wrap", level === "error" && "text-danger")}
                  >
                    {text}
                  </span>
                </div>
              ))}
            </div>
          </div>
        )}
      </Loaded>
    </Dialog>
  );
}
