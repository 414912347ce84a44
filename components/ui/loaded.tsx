import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Button } from "./button";
import { Notice } from "./notice";

interface Props<T> {
  from: { data: T | undefined; error?: Error; mutate(): unknown };
  children(data: T): ReactNode;
}

/** Shows data once it has come, and until then a placeholder or the reason why it has not. */
export function Loaded<T>({ from: { data, error, mutate }, children }: Props<T>): ReactNode {
  const t = useTranslations("common");
  if (data !== undefined) return children(data);
  if (!error) return <Placeholder />;
  return (
    <Notice
      tone="danger"
      action={
        <Button small onClick={() => mutate()}>
          {t("retry")}
        </Button>
      }
    >
      {error.message}
    </Notice>
  );
}

export function Placeholder(): ReactNode {
  return (
    <div role="status" aria-label={useTranslations("common")("loading")} className="animate-pulse space-y-2">
      <div className="h-9 rounded-lg bg-muted" />
      <div className="h-9 rounded-lg bg-muted opacity-70" />
      <div className="h-9 rounded-lg bg-muted opacity-40" />
    </div>
  );
}
