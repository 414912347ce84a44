"use client";
import { useTranslations } from "next-intl";
import { type ReactNode, useEffect, useId, useRef, useState } from "react";
import { toast } from "sonner";
import useSWRImmutable from "swr/immutable";
import type { FunctionDetails } from "@/lib/functions/present";
import type { TraceView } from "@/lib/traces/record";
import { type ApiError, api, functionPath } from "../../api";
import { Button } from "../../ui/button";
import { Form, FormError } from "../../ui/form";
import { Loaded } from "../../ui/loaded";
import { Notice } from "../../ui/notice";
import { Tabs } from "../../ui/tabs";
import { useAction } from "../../use-action";
import { useQuery } from "../../use-address";
import { useDraft } from "../../use-draft";
import { Cases, useCases } from "../../workbench/cases";
import { Revisions } from "../../workbench/revisions";
import { TryIt } from "../../workbench/try";
import { takeFromTrace } from "../../workbench/use-sample";
import { Page } from "../page";
import { CodeEditor, type Mark } from "./code-editor";
import { languageOf, type Stored, suggestedFor, toDraft, toForm, typeOf } from "./draft";
import { NextStep } from "./next-step";
import { Progress } from "./progress";
import { FunctionSettings, type Settings } from "./settings";
import { TEMPLATES } from "./templates";
import { useKind } from "./use-kind";

const [SETTINGS, TRY, CASES] = [0, 1, 2];

/** Edits the function that `?id=` names, or a new one, which `?from=` makes a clone. `?trace=` has a turn to try it on. */
export function FunctionPage(): ReactNode {
  const t = useTranslations("functions");
  const kind = useKind();
  const own = useTranslations(kind);
  const query = useQuery();
  // Read once: the first save changes the address, and the editor stays as it is.
  const [{ id, from, trace }] = useState(() => Object.fromEntries(query));
  const source = id ?? from;
  const stored = useSWRImmutable([source, useId()], async () => {
    if (trace) takeFromTrace(await api<TraceView>(`/api/v1/traces/${encodeURIComponent(trace)}`));
    return source ? api<Stored>(functionPath(source)) : null;
  });
  if (stored.data === undefined) {
    return (
      <Page title={own("title")} back={`/admin/${kind}`}>
        <Loaded from={stored}>{() => null}</Loaded>
      </Page>
    );
  }
  const clone = !id &&
    stored.data && { ...stored.data, id: "", name: t("copyOf", { name: stored.data.name }) };
  return <Editor start={clone || stored.data} firstTab={trace ? TRY : SETTINGS} />;
}

function Editor({ start, firstTab }: { start: Stored | null; firstTab: number }): ReactNode {
  const t = useTranslations("functions");
  const common = useTranslations("common");
  const workbench = useTranslations("workbench");
  const [saved, setSaved] = useState<FunctionDetails | undefined>(start?.id ? start : undefined);
  const kind = useKind();
  const own = useTranslations(kind);

  const [draft, setDraft, markSaved, dirty] = useDraft(
    `${kind}:${saved?.id ?? `new:${start?.name}`}`,
    toDraft(start, TEMPLATES[kind === "tools" ? "tool" : "filter"].typescript),
  );
  const [created, setCreated] = useState(false);
  const [tab, setTab] = useState(firstTab);
  const [mark, setMark] = useState<Mark>();
  const cases = useCases(saved?.id);
  const settings = useRef<HTMLFormElement>(null);
  const type = kind === "tools" ? "tool" : typeOf(draft.content);
  const untouched = draft.content === TEMPLATES[type][draft.language];
  const suggested = suggestedFor(draft);
  const form = toForm(draft, suggested);

  const [submitted, setSubmitted] = useState<string>();
  const save = useAction(async (how: FormData | "force") => {
    const body = {
      ...form,
      access_grants: draft.access_grants,
      if_version: draft.version,
      force: how === "force",
    };
    setMark(undefined);
    setSubmitted(form.content);
    const fn = await api<FunctionDetails>(
      saved ? functionPath(saved.id, "/update") : `/api/v1/${kind}/create`,
      body,
    ).catch((error: ApiError) => {
      setMark({ line: error.details.line, message: error.message });
      if (Object.keys(error.details.fields ?? {}).length) setTab(SETTINGS);
      throw error;
    });
    const stamp = { id: fn.id, name: fn.name, version: fn.version };
    setDraft((latest) => ({ ...latest, ...stamp }));
    markSaved({ ...draft, ...stamp });
    setSaved(fn);
    if (saved) return onStored();
    setCreated(true);
    history.replaceState(null, "", `/admin/${kind}/edit?id=${encodeURIComponent(fn.id)}`);
  });

  function onStored(): void {
    toast.success(common("saved"));
    cases.run();
  }

  function onRolledBack(fn: Stored): void {
    const restored = toDraft(fn, "");
    setDraft(restored);
    markSaved(restored);
    setSaved(fn);
    onStored();
  }

  useEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      settings.current?.requestSubmit();
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);

  function change(fields: Partial<Settings>): void {
    const { language = draft.language } = fields;
    setDraft({
      ...draft,
      ...fields,
      ...(untouched && { content: TEMPLATES[type][language] }),
    });
  }

  const button = (
    <Button look="primary" busy={save.pending} onClick={() => settings.current?.requestSubmit()}>
      {common("save")}
    </Button>
  );
  const tabs = {
    [workbench("settings")]: (
      <Form ref={settings} action={save}>
        <FunctionSettings
          type={type}
          onTemplate={
            untouched && kind === "functions"
              ? (wanted) => setDraft({ ...draft, content: TEMPLATES[wanted][draft.language] })
              : undefined
          }
          values={draft}
          suggested={suggested}
          saved={saved}
          errors={save.fields}
          onChange={change}
        />
      </Form>
    ),
    [workbench("try")]: (
      <TryIt
        type={type}
        draft={{ ...form, id: form.id.toLowerCase() || "draft" }}
        saved={saved}
        onMark={setMark}
      />
    ),
    [workbench("cases")]: <Cases functionId={saved?.id} cases={cases} onLoaded={() => setTab(TRY)} />,
    [workbench("revisions")]: <Revisions saved={saved} dirty={dirty} onRolledBack={onRolledBack} />,
  };
  return (
    <Page title={saved?.name ?? own("new")} back={`/admin/${kind}`} buttons={button}>
      {save.error?.details.code === "valves_rejected" ? (
        // Other code may reject other values, which the admin has not been told of.
        submitted === draft.content && (
          <Notice
            tone="danger"
            action={
              <Button small onClick={() => save.run("force")}>
                {t("saveAnyway")}
              </Button>
            }
          >
            {save.error.message} {t("rejectedValves")}
          </Notice>
        )
      ) : (
        <FormError of={save} shown={["id", "name", "meta.timeout"]} />
      )}
      {save.pending && <Progress id={form.id} />}
      {saved?.type === "filter" && !saved.hooks.length && !saved.specs && (
        <Notice tone="warning">{t("noHooksText")}</Notice>
      )}
      {cases.changed.length > 0 && (
        <Notice
          tone="warning"
          action={
            <Button small onClick={() => setTab(CASES)}>
              {workbench("showCases")}
            </Button>
          }
        >
          {workbench("casesChanged", {
            count: cases.changed.length,
            names: cases.changed.map(({ name }) => name).join(", "),
          })}
        </Notice>
      )}
      {created && saved && <NextStep fn={saved} onChange={setSaved} />}
      <div className="grid items-start gap-4 lg:grid-cols-[minmax(0,3fr)_minmax(21rem,2fr)]">
        <div className="flex h-[max(30rem,calc(100dvh-9.75rem))] min-w-0 flex-col gap-3 lg:sticky lg:top-16">
          <Notice tone="warning">{t("runsOnServer")}</Notice>
          <CodeEditor
            label={t("source")}
            language={draft.language}
            value={draft.content}
            onChange={(content) =>
              setDraft((latest) => ({ ...latest, content, language: languageOf(content) ?? latest.language }))
            }
            mark={mark}
            className="min-h-0 flex-1"
          />
          <p className="text-muted-foreground text-xs">{t("editorKeys")}</p>
        </div>
        <Tabs
          keep
          at={tab}
          onChange={setTab}
          tabs={tabs}
          className="rounded-xl border bg-surface px-4 pt-1 pb-4"
        />
      </div>
    </Page>
  );
}
