import { Activity, ChevronLeft, ChevronRight, CornerDownRight, LoaderCircle, RotateCw } from "lucide-react";
import dynamic from "next/dynamic";
import { useFormatter, useTranslations } from "next-intl";
import { type ReactNode, use, useState } from "react";
import type { ModelEntry } from "@/lib/models/entry";
import type { Usage } from "@/lib/sdk/types";
import { useShell } from "../shell/context";
import { Button, IconButton } from "../ui/button";
import { FunctionIcon } from "../ui/picture";
import { orToast } from "../use-action";
import { Actions } from "./actions";

export const CONTROLS = "flex flex-wrap items-center gap-0.5 text-muted-foreground text-xs";

/** Pages through a message and those that stand in for it. */
export function Versions({ id, siblings }: { id: string; siblings: string[] | undefined }): ReactNode {
  const t = useTranslations("chat");
  const actions = use(Actions);
  if (!siblings) return null;
  const at = siblings.indexOf(id);
  const step = (label: string, to: string | undefined, icon: ReactNode): ReactNode => (
    <IconButton
      small
      label={label}
      disabled={!to || !actions}
      onClick={() => to && actions && orToast(actions.showBranch(to))}
    >
      {icon}
    </IconButton>
  );
  return (
    <div className="flex items-center tabular-nums">
      {step(t("previousVersion"), siblings[at - 1], <ChevronLeft />)}
      {at + 1}/{siblings.length}
      {step(t("nextVersion"), siblings[at + 1], <ChevronRight />)}
    </div>
  );
}

export function Regenerate({ id, retry }: { id: string; retry?: boolean }): ReactNode {
  const t = useTranslations("chat");
  const actions = use(Actions);
  const props = {
    small: true,
    disabled: !actions,
    onClick: () => actions && orToast(actions.send({ replaces: id })),
  };
  if (retry) return <Button {...props}>{t("retry")}</Button>;
  return (
    <IconButton label={t("regenerate")} {...props}>
      <RotateCw />
    </IconButton>
  );
}

export function ActionButton({
  button,
  id,
}: {
  button: ModelEntry["actions"][number];
  id: string;
}): ReactNode {
  const actions = use(Actions);
  const [running, setRunning] = useState(false);
  function press(): void {
    if (!actions || running) return;
    setRunning(true);
    orToast(actions.press(button.id, id).finally(() => setRunning(false)));
  }
  return (
    <IconButton small label={button.name} aria-busy={running} disabled={!actions} onClick={press}>
      {running ? <LoaderCircle className="animate-spin" /> : <FunctionIcon src={button.icon} type="action" />}
    </IconButton>
  );
}

const TraceDialog = dynamic(() => import("../workbench/trace-dialog"), { ssr: false });

export function TraceButton({ id }: { id: string }): ReactNode {
  const t = useTranslations("traces");
  const [open, setOpen] = useState(false);
  if (useShell().user.role !== "admin") return null;
  return (
    <>
      <IconButton small label={t("one")} onClick={() => setOpen(true)}>
        <Activity />
      </IconButton>
      {open && <TraceDialog id={id} onClose={() => setOpen(false)} />}
    </>
  );
}

export function TokenCount({ usage }: { usage: Usage | undefined }): ReactNode {
  const t = useTranslations("chat");
  const format = useFormatter();
  const { prompt_tokens: input, completion_tokens: output } = usage ?? {};
  if (typeof output !== "number") return null;
  const counts = {
    input: typeof input === "number" ? format.number(input) : "?",
    output: format.number(output),
  };
  return <span className="ml-1.5 tabular-nums">{t("tokens", counts)}</span>;
}

export function FollowUps({ suggestions }: { suggestions: string[] | undefined }): ReactNode {
  const actions = use(Actions);
  return (
    <div className="flex flex-col items-start gap-1.5 empty:hidden">
      {actions &&
        [...new Set(suggestions)].map((content) => (
          <button
            key={content}
            type="button"
            onClick={() => orToast(actions.send({ content }))}
            className="wrap-anywhere flex items-center gap-2 rounded-xl border px-3 py-1.5 text-left text-sm hover:bg-muted"
          >
            <CornerDownRight className="size-3.5 shrink-0 text-muted-foreground" />
            {content}
          </button>
        ))}
    </div>
  );
}
