import { ListChecks, Play, Trash2 } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import useSWR, { type SWRResponse } from "swr";
import useSWRMutation from "swr/mutation";
import type { Case } from "@/lib/workbench/cases";
import { api, functionPath, remove } from "../api";
import { Badge } from "../ui/badge";
import { Button, IconButton } from "../ui/button";
import { Empty } from "../ui/empty";
import { Loaded } from "../ui/loaded";
import { Notice } from "../ui/notice";
import { orToast } from "../use-action";
import { Diff } from "./diff";
import { useSample } from "./use-sample";

interface CaseRuns {
  list: SWRResponse<Case[]>;
  /** By case, what the saved function gave when they were last run. */
  results: Record<string, string>;
  changed: Case[];
  run(): void;
  running: boolean;
  error: Error | undefined;
}

export function useCases(functionId: string | undefined): CaseRuns {
  const list = useSWR<Case[]>(functionId && functionPath(functionId, "/cases"));
  // A save may come while the cases still run on the one before it. Only the latest run counts.
  const {
    data: results = {},
    trigger,
    reset,
    isMutating,
    error,
  } = useSWRMutation(
    functionId && functionPath(functionId, "/cases/run"),
    (path: string) => api<CaseRuns["results"]>(path, {}),
    { throwOnError: false },
  );
  function run(): void {
    reset();
    void trigger();
  }
  const changed = list.data?.filter(({ id, expected }) => (results[id] ?? expected) !== expected) ?? [];
  return { list, results, changed, run, running: isMutating, error };
}

interface Props {
  functionId: string | undefined;
  cases: CaseRuns;
  onLoaded(): void;
}

export function Cases({
  functionId,
  cases: { list, results, changed, run, running, error },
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
            {error && <Notice tone="danger">{error.message}</Notice>}
            <Button busy={running} onClick={() => running || run()}>
              {!running && <Play />}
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
