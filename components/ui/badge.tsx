import clsx from "clsx";
import type { ReactNode } from "react";

const TONES = {
  plain: "bg-muted text-muted-foreground",
  primary: "bg-primary-soft text-primary",
  warning: "bg-warning-soft text-warning",
  danger: "bg-danger-soft text-danger",
};

export function Badge({
  tone = "plain",
  children,
}: {
  tone?: keyof typeof TONES;
  children: ReactNode;
}): ReactNode {
  return (
    <span
      className={clsx(
        "shrink-0 whitespace-nowrap rounded-md px-1.5 py-0.5 font-medium text-[11px]",
        TONES[tone],
      )}
    >
      {children}
    </span>
  );
}
