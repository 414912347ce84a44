import { useLocale, useTranslations } from "next-intl";
import type { ReactNode } from "react";
import useSWR from "swr";
import type { TraceView } from "@/lib/traces/record";
import type { Step } from "@/lib/turn/trace";
import { LinkButton } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { Loaded } from "../ui/loaded";
import { Notice } from "../ui/notice";
import { duration, OutcomeBadge, Timeline } from "./timeline";

/** `id` is a trace's own, or that of a chat's reply. */
export default function TraceDialog({ id, onClose }: { id: string; onClose(): void }): ReactNode {
  const t = useTranslations("traces");
  const locale = useLocale();
  const loaded = useSWR<TraceView>(`/api/v1/traces/${id}`, {
    refreshInterval: (latest) => (latest?.steps.some(({ outcome }) => outcome === "running") ? 1000 : 0),
  });

  function show(trace: TraceView): ReactNode {
    const tryIt = (step: Step): ReactNode =>
      trace.input &&
      step.kind === "hook" &&
      step === trace.steps.find(({ fn }) => fn === step.fn) && (
        <LinkButton
          small
          prefetch={false}
          href={`/admin/functions/edit?${new URLSearchParams({ id: step.fn ?? "", trace: id })}`}
        >
          {t("tryIt")}
        </LinkButton>
      );
    const facts = [new Date(trace.time).toLocaleString(locale), trace.user, trace.model, duration(trace.ms)];
    return (
      <>
        <p className="wrap-anywhere text-muted-foreground">
          <OutcomeBadge outcome={trace.outcome} /> {facts.join(" · ")}
        </p>
        <Timeline trace={trace} action={tryIt} />
        <p className="text-muted-foreground text-xs">{t("turnId", { id: trace.turn })}</p>
        {!trace.input && <p className="text-muted-foreground text-xs">{t("noText")}</p>}
      </>
    );
  }

  return (
    <Dialog wide title={t("one")} onClose={onClose}>
      {loaded.error?.status === 404 ? <Notice>{t("missing")}</Notice> : <Loaded from={loaded}>{show}</Loaded>}
    </Dialog>
  );
}
