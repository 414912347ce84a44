import clsx from "clsx";
import { CircleAlert, CircleCheck, Info, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";

const TONES = {
  info: ["bg-primary-soft", "text-primary", Info],
  success: ["bg-primary-soft", "text-success", CircleCheck],
  warning: ["bg-warning-soft", "text-warning", TriangleAlert],
  danger: ["bg-danger-soft", "text-danger", CircleAlert],
} as const;

interface Props {
  tone?: keyof typeof TONES;
  title?: string;
  action?: ReactNode;
  children: ReactNode;
}

export function Notice({ tone = "info", title, action, children }: Props): ReactNode {
  const [background, colour, Icon] = TONES[tone];
  return (
    <div
      role={tone === "danger" ? "alert" : "status"}
      className={clsx(
        "flex flex-wrap items-center gap-x-4 gap-y-2 rounded-xl px-3.5 py-2.5 text-sm",
        background,
      )}
    >
      <div className="flex min-w-0 flex-1 basis-56 gap-2.5">
        <Icon className={clsx("mt-0.5 size-4 shrink-0", colour)} />
        <div className="wrap-anywhere min-w-0 whitespace-pre-wrap">
          {title && <div className="font-medium">{title}</div>}
          {children}
        </div>
      </div>
      {action && <div className="flex flex-wrap gap-2">{action}</div>}
    </div>
  );
}
