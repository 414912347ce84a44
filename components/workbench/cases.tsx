import { ListChecks, Play, Trash2 } from "lucide-react";
import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import useSWR, { type SWRResponse } from "swr";
import type { Case } from "@/lib/workbench/cases";
import { api, functionPath, remove } from "../api";
import { Badge } from "../ui/badge";
import { Button, IconButton } from "../ui/button";
import { Empty } from "../ui/empty";
import { FormError } from "../ui/form";
import { Loaded } from "../ui/loaded";
import { type Action, orToast, useAction } from "../use-action";
import { Diff } from "./diff";
import { useSample } from "./use-sample";

export interface CaseRuns {
  list: SWRResponse<Case[]>;
  /** By case, what the saved function gave when they were last run. */
  results: Record<string, string>;
  changed: Case[];
  running: Action<[]>;
}

export function useCases(functionId: string | undefined): CaseRuns {
  const list = useSWR<Case[]>(functionId && functionPath(functionId, "/cases"));
  const [results, setResults] = useState<Record<string, string>>({});
  const running = useAction(async () => {
    setResults({});
    if (functionId) setResults(await api(functionPath(functionId, "/cases/run"), {}));
  });
  const changed = list.data?.filter(({ id, expected }) => (results[id] ?? expected) !== expected) ?? [];
  return { list, results, changed, running };
}

interface Props {
  functionId: string | undefined;
  cases: CaseRuns;
  onLoaded(): void;
}

export function Cases({
  functionId,
  cases: { list, results, changed, running },
  onLoaded,
}: Props): ReactNode {
  const t = useTranslations("workbench");
  const common = useTranslations("common");
  const { load } = useSample();
  const none = <Empty icon={<ListChecks />} title={t("noCases")} text={t("noCasesText")} />;
  if (!functionId) return none;
  const andRefresh = (work: Promise<unknown>): void => orToast(work.then(() => list.mutate()));

  const row = (one: Case): ReactNode => {
    const result = results[one.id];
    const differs = changed.includes(one);
    return (
      <li key={one.id} className="space-y-2 py-2">
        <div className="flex items-center gap-2">
          <button
            type="button"
            className="wrap-anywhere min-w-0 flex-1 text-left font-medium hover:underline"
            onClick={() => {
              load(one.sample);
              onLoaded();
            }}
          >
            {one.name}
          </button>
          {result !== undefined && (
            <Badge tone={differs ? "warning" : "primary"}>{t(differs ? "caseChanged" : "caseSame")}</Badge>
          )}
          <IconButton
            small
            label={common("delete")}
            onClick={() => andRefresh(remove(`/api/v1/workbench/cases/${one.id}`))}
          >
            <Trash2 />
          </IconButton>
        </div>
        {differs && (
          <>
            <Diff before={one.expected} after={result ?? ""} />
            <Button
              small
              onClick={() =>
                andRefresh(api(functionPath(functionId, "/cases"), { ...one, expected: result }))
              }
            >
              {t("accept")}
            </Button>
          </>
        )}
      </li>
    );
  };

  return (
    <Loaded from={list}>
      {(all) =>
        all.length ? (
          <>
            <ul className="divide-y">{all.map(row)}</ul>
            <FormError of={running} />
            <Button busy={running.pending} onClick={() => running.run()}>
              {!running.pending && <Play />}
              {t("runCases")}
            </Button>
          </>
        ) : (
          none
        )
      }
    </Loaded>
  );
}
