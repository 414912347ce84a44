"use client";
import Link from "next/link";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { TopBar } from "../shell/top-bar";
import { usePath } from "../use-address";

const SECTIONS = ["functions", "tools", "models", "connections", "users", "traces", "audit"] as const;

/** A phone has no room for all the sections. */
function reveal(link: HTMLElement | null): void {
  link?.scrollIntoView({ block: "nearest", inline: "center" });
}

export function AdminFrame({ children }: { children: ReactNode }): ReactNode {
  const t = useTranslations();
  const path = usePath();
  const current = SECTIONS.find((section) => path.startsWith(`/admin/${section}`));
  return (
    <>
      <div className="border-b">
        <TopBar>
          <nav aria-label={t("admin.title")} className="flex h-full overflow-x-auto sm:gap-2">
            {SECTIONS.map((section) => (
              <Link
                key={section}
                href={`/admin/${section}`}
                {...(section === current && { "aria-current": "page", ref: reveal })}
                className="flex items-center whitespace-nowrap border-transparent border-b-2 px-1.5 pt-0.5 font-medium text-[13px] sm:text-sm text-muted-foreground -outline-offset-4 hover:text-foreground aria-[current]:border-primary aria-[current]:text-foreground sm:px-3"
              >
                {t(`${section}.title`)}
              </Link>
            ))}
          </nav>
        </TopBar>
      </div>
      <div className="relative min-h-0 flex-1 overflow-y-auto">{children}</div>
    </>
  );
}
