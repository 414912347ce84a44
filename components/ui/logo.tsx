import clsx from "clsx";
import type { ReactNode } from "react";

export function Logo({ className }: { className?: string }): ReactNode {
  return (
    <div className={clsx("flex items-center gap-2 font-semibold tracking-tight", className)}>
      <span className="size-[1.5em] bg-[url(/icon.svg)] bg-contain" />
      Sluice
    </div>
  );
}
