import clsx from "clsx";
import { LoaderCircle } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import type { Status } from "@/lib/chats/message";
import { Disclosure } from "../ui/disclosure";

interface Props {
  history: Status[];
  /** The turn is still running. */
  live: boolean;
}

/** The latest status, which opens onto the earlier ones. A hidden status takes the line away. */
export function StatusLine({ history, live }: Props): ReactNode {
  const t = useTranslations("chat");
  const latest = history.at(-1);
  if (!latest || latest.hidden) return null;
  const shown = history.filter(({ hidden, description }) => !hidden && description);
  const busy = live && !latest.done;
  if (!shown.length) return null;

  const line = (
    <span className="flex min-w-0 items-center gap-2 text-muted-foreground text-sm">
      {busy && <LoaderCircle className="size-3.5 shrink-0 animate-spin" />}
      <span className={clsx("wrap-anywhere line-clamp-3", busy && "shimmer")}>
        {shown.at(-1)?.description}
      </span>
    </span>
  );
  const steps = (
    <Disclosure summary={line}>
      <ol aria-label={t("statusHistory")} className="space-y-1 border-l-2 pl-3 text-muted-foreground text-sm">
        {shown.slice(0, -1).map(({ description }, i) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: statuses are only ever added at the end
          <li key={i} className="wrap-anywhere">
            {description}
          </li>
        ))}
      </ol>
    </Disclosure>
  );
  return (
    <div role="status" aria-busy={busy}>
      {shown.length > 1 ? steps : line}
    </div>
  );
}
