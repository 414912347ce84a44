import { History } from "lucide-react";
import { useLocale, useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import useSWR from "swr";
import useSWRImmutable from "swr/immutable";
import type { FunctionDetails } from "@/lib/functions/present";
import type { RevisionSummary, Saved } from "@/lib/functions/revisions";
import { api, functionPath } from "../api";
import { Button } from "../ui/button";
import { Empty } from "../ui/empty";
import { type Choice, SelectField } from "../ui/field";
import { FormError } from "../ui/form";
import { Loaded } from "../ui/loaded";
import { useAction } from "../use-action";
import { Diff } from "./diff";

interface Props {
  saved: FunctionDetails | undefined;
  /** The editor has changes that a rollback would drop. */
  dirty: boolean;
  onRolledBack(fn: FunctionDetails & { content: string }): void;
}

export function Revisions({ saved, ...props }: Props): ReactNode {
  const t = useTranslations("workbench");
  const list = useSWR<RevisionSummary[]>(
    saved && functionPath(saved.id, `/revisions?version=${saved.version}`),
  );
  if (!saved) return <Empty icon={<History />} title={t("noRevisions")} text={t("noRevisionsText")} />;
  return (
    <Loaded from={list}>
      {(revisions) => (
        <Comparison key={revisions[0]?.number} {...props} saved={saved} revisions={revisions} />
      )}
    </Loaded>
  );
}

/** The settings and then the source, as one text to compare. */
function textOf({ name, meta: { manifest: _, toggle: __, ...meta }, content }: Saved): string {
  const settings = Object.entries({ name, ...meta }).map(
    ([key, value]) => `${key}: ${JSON.stringify(value)}`,
  );
  return `${settings.sort().join("\n")}\n\n${content}`;
}

function Comparison({
  saved,
  dirty,
  revisions,
  onRolledBack,
}: Props & { saved: FunctionDetails; revisions: RevisionSummary[] }): ReactNode {
  const t = useTranslations("workbench");
  const common = useTranslations("common");
  const functions = useTranslations("functions");
  const locale = useLocale();
  const newest = revisions[0]?.number ?? 0;
  const [range, setRange] = useState({ from: revisions[1]?.number ?? newest, to: newest });
  const pair = useSWRImmutable([saved.id, saved.created_at, range.from, range.to], () =>
    Promise.all(
      [range.from, range.to].map((number) =>
        api<Saved>(functionPath(saved.id, `/revisions?number=${number}`)).then(textOf),
      ),
    ),
  );
  const [tried, setTried] = useState<number>();
  const rollback = useAction(async (force: boolean) => {
    setTried(range.from);
    if (dirty && !confirm(common("leaveUnsaved"))) return;
    onRolledBack(
      await api(functionPath(saved.id, "/rollback"), {
        number: range.from,
        if_version: saved.version,
        force,
      }),
    );
  });
  const rejected = tried === range.from && rollback.error?.details.code === "valves_rejected";
  const choices = revisions.map(({ number, author, created_at }): Choice => {
    const time = new Date(created_at * 1000).toLocaleString(locale, {
      dateStyle: "medium",
      timeStyle: "short",
    });
    return [
      String(number),
      [number, author, time, number === newest && t("current")].filter(Boolean).join(" · "),
    ];
  });

  return (
    <>
      {(["from", "to"] as const).map((side) => (
        <SelectField
          key={side}
          label={t(side)}
          choices={choices}
          value={range[side]}
          onChange={(number) => setRange({ ...range, [side]: Number(number) })}
        />
      ))}
      <Loaded from={pair}>{([before = "", after = ""]) => <Diff before={before} after={after} />}</Loaded>
      {tried === range.from && <FormError of={rollback} />}
      <div className="flex flex-wrap items-center gap-2">
        <Button
          disabled={range.from === newest}
          busy={rollback.pending}
          onClick={() => rollback.run(rejected)}
        >
          {rejected ? functions("saveAnyway") : t("rollBack", { number: range.from })}
        </Button>
        <span className="min-w-0 flex-1 basis-40 text-muted-foreground text-xs">{t("rollBackText")}</span>
      </div>
    </>
  );
}
