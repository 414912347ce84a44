import { ChevronRight } from "lucide-react";
import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import type { TraceView } from "@/lib/traces/record";
import type { Outcome, Problem, Step } from "@/lib/turn/trace";
import { inUserLanguage } from "../server-text";
import { Badge } from "../ui/badge";
import { Disclosure } from "../ui/disclosure";
import { Notice } from "../ui/notice";
import { Diff, Text } from "./diff";

const TONES = { changed: "primary", refused: "warning", failed: "danger" } as const;

export function duration(ms: number): string {
  return ms < 1000 ? `${ms.toFixed(ms < 10 ? 1 : 0)}\u00a0ms` : `${(ms / 1000).toFixed(2)}\u00a0s`;
}

export function OutcomeBadge({ outcome }: { outcome: Outcome }): ReactNode {
  const t = useTranslations("traces.outcomes");
  return <Badge tone={TONES[outcome as keyof typeof TONES]}>{t(outcome)}</Badge>;
}

function ProblemText({ problem: { code, kind, line, message } }: { problem: Problem }): ReactNode {
  const t = useTranslations("traces");
  const what = [kind, message ? inUserLanguage(message) : code].filter(Boolean).join(": ");
  return line ? t("atLine", { line, what }) : what;
}

interface Props {
  trace: TraceView;
  /** The id of the function whose changes are shown at once. */
  focus?: string;
  /** A button for a function's step. */
  action?(step: Step): ReactNode;
}

export function Timeline({ trace, focus, action }: Props): ReactNode {
  const t = useTranslations("traces");
  const total = Math.max(trace.ms, ...trace.steps.map(({ at, ms }) => at + ms), 1);
  return (
    <div className="space-y-3 text-sm">
      {trace.problem && !trace.steps.some(({ problem }) => problem) && (
        <Notice tone="danger">
          <ProblemText problem={trace.problem} />
        </Notice>
      )}
      <ol aria-label={t("steps")} className="divide-y rounded-xl border empty:hidden">
        {trace.steps.map((step, i) => (
          <StepRow
            // biome-ignore lint/suspicious/noArrayIndexKey: steps are only ever added at the end
            key={i}
            step={step}
            who={step.fn ? (trace.names[step.fn] ?? step.fn) : t(`kinds.${step.kind}`)}
            total={total}
            opened={step.fn !== undefined && step.fn === focus}
            action={action?.(step)}
          />
        ))}
      </ol>
      {trace.absent.length > 0 && (
        <Disclosure summary={t("absent", { count: trace.absent.length })}>
          <ul className="space-y-1">
            {trace.absent.map(({ id, name, reason }) => (
              <li key={id} className="wrap-anywhere">
                {name} <span className="text-muted-foreground">· {t(`reasons.${reason}`)}</span>
              </li>
            ))}
          </ul>
        </Disclosure>
      )}
    </div>
  );
}

interface RowProps {
  step: Step;
  who: string;
  total: number;
  opened: boolean;
  action: ReactNode;
}

function StepRow({ step, who, total, opened, action }: RowProps): ReactNode {
  const t = useTranslations("traces");
  const { kind, name, task, at, ms, outcome, problem, before, after, cut } = step;
  const [open, setOpen] = useState(opened);
  const isEdit = kind === "hook" || kind === "retrieval";
  const sides =
    kind === "tool" ? ([t("arguments"), t("result")] as const) : ([t("sent"), t("received")] as const);
  return (
    <li className="space-y-1.5 px-2.5 py-2">
      <div className="flex items-center gap-2">
        <button
          type="button"
          disabled={before === undefined}
          aria-expanded={before === undefined ? undefined : open}
          onClick={() => setOpen(!open)}
          className="group flex min-w-0 flex-1 items-center gap-1.5 rounded text-left"
        >
          <ChevronRight className="size-3.5 shrink-0 text-muted-foreground transition-transform group-disabled:invisible group-aria-expanded:rotate-90" />
          <span className="wrap-anywhere">
            <span className="font-medium">{who}</span>{" "}
            <code className="text-muted-foreground text-xs">{[name, task].filter(Boolean).join(" · ")}</code>
          </span>
        </button>
        {action}
        <OutcomeBadge outcome={outcome} />
        <span className="w-14 shrink-0 text-right text-muted-foreground text-xs tabular-nums">
          {duration(ms)}
        </span>
      </div>
      <div className="ml-5 h-1 overflow-hidden rounded-full bg-muted">
        <div
          className="h-full min-w-1 rounded-full bg-primary"
          style={{ marginLeft: `${(at / total) * 99}%`, width: `${(ms / total) * 100}%` }}
        />
      </div>
      {problem && (
        <p className="wrap-anywhere ml-5 whitespace-pre-wrap text-danger text-xs">
          <ProblemText problem={problem} />
        </p>
      )}
      {cut && <p className="ml-5 text-muted-foreground text-xs">{t("cut")}</p>}
      {open && before !== undefined && isEdit && <Diff before={before} after={after ?? ""} />}
      {open &&
        !isEdit &&
        [before, after].map(
          (text, i) =>
            text && (
              <div key={sides[i]} className="space-y-1">
                <div className="text-muted-foreground text-xs">{sides[i]}</div>
                <Text label={sides[i] ?? ""}>{text}</Text>
              </div>
            ),
        )}
    </li>
  );
}
