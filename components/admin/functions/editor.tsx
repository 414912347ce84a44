"use client";
import { useSearchParams } from "next/navigation";
import { useTranslations } from "next-intl";
import { type ReactNode, useEffect, useId, useRef, useState } from "react";
import { toast } from "sonner";
import useSWRImmutable from "swr/immutable";
import { runnable } from "@/lib/core/text";
import type { FunctionDetails } from "@/lib/functions/present";
import { declared, detectLanguage, idFrom } from "@/lib/functions/source";
import type { Language } from "@/lib/hosts/protocol";
import { api, functionPath } from "../../api";
import { Button } from "../../ui/button";
import { Form, FormError } from "../../ui/form";
import { Loaded } from "../../ui/loaded";
import { Notice } from "../../ui/notice";
import { useAction } from "../../use-action";
import { useDraft } from "../../use-draft";
import { Page } from "../page";
import { CodeEditor } from "./code-editor";
import { NextStep } from "./next-step";
import { Progress } from "./progress";
import { FunctionSettings, type Settings } from "./settings";
import { TEMPLATES } from "./templates";
import { useKind } from "./use-kind";

type Stored = FunctionDetails & { content: string };

/** Edits the function that `?id=` names, or a new one, which `?from=` makes a clone. */
export function FunctionPage(): ReactNode {
  const t = useTranslations("functions");
  const kind = useKind();
  const own = useTranslations(kind);
  const query = useSearchParams();
  // Read once: the first save changes the address, and the editor stays as it is.
  const [{ id, from }] = useState(() => ({ id: query.get("id"), from: query.get("from") }));
  const source = id ?? from;
  const stored = useSWRImmutable([source, useId()], () =>
    source ? api<Stored>(functionPath(source)) : null,
  );
  if (stored.data === undefined) {
    return (
      <Page title={own("title")} back={`/admin/${kind}`}>
        <Loaded from={stored}>{() => null}</Loaded>
      </Page>
    );
  }
  const clone = !id &&
    stored.data && { ...stored.data, id: "", name: t("copyOf", { name: stored.data.name }) };
  return <Editor start={clone || stored.data} />;
}

interface Draft extends Settings {
  content: string;
  /** When the code that this began from was saved. */
  version: number | undefined;
}

function toDraft(fn: Stored | null, template: string): Draft {
  const { timeout, on_error, reply, description } = fn?.meta ?? {};
  return {
    id: fn?.id ?? "",
    name: fn?.name ?? "",
    // A description that came from the source goes on following it.
    description:
      description && description !== declared(runnable(fn?.content ?? ""), "description") ? description : "",
    language: fn?.language ?? "typescript",
    content: fn?.content ?? template,
    version: fn?.version,
    approval: fn?.meta.approval ?? [],
    access_grants: fn?.access_grants ?? null,
    timeout: String(timeout ?? ""),
    on_error: on_error ?? "block",
    reply: reply ?? "auto",
  };
}

function Editor({ start }: { start: Stored | null }): ReactNode {
  const t = useTranslations("functions");
  const common = useTranslations("common");
  const [saved, setSaved] = useState<FunctionDetails | undefined>(start?.id ? start : undefined);
  const kind = useKind();
  const own = useTranslations(kind);
  const templates = TEMPLATES[kind];
  const [draft, setDraft, markSaved] = useDraft(
    `${kind}:${saved?.id ?? `new:${start?.name}`}`,
    toDraft(start, templates.typescript),
  );
  const [created, setCreated] = useState(false);
  const submit = useRef<HTMLButtonElement>(null);

  const head = runnable(draft.content);
  const name = draft.name || declared(head, "title") || "";
  const suggested = { name, id: idFrom(name), description: declared(head, "description") ?? "" };

  const save = useAction(async (how: FormData | "force") => {
    const { id, content, language, description, timeout, on_error, reply, approval, access_grants } = draft;
    const meta = { description, approval, on_error, reply, timeout: timeout ? Number(timeout) : null };
    const form = {
      id: id || suggested.id,
      name,
      content,
      language,
      meta,
      access_grants,
      if_version: draft.version,
      force: how === "force",
    };
    const fn = await api<FunctionDetails>(
      saved ? functionPath(saved.id, "/update") : `/api/v1/${kind}/create`,
      form,
    );
    const stamp = { id: fn.id, name: fn.name, version: fn.version };
    setDraft((latest) => ({ ...latest, ...stamp }));
    markSaved({ ...draft, ...stamp });
    setSaved(fn);
    if (saved) return toast.success(common("saved"));
    setCreated(true);
    history.replaceState(null, "", `/admin/${kind}/edit?id=${encodeURIComponent(fn.id)}`);
  });

  useEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      submit.current?.click();
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);

  function change(fields: Partial<Settings>): void {
    const untouched = fields.language && draft.content === templates[draft.language];
    setDraft({ ...draft, ...fields, ...(untouched && { content: templates[fields.language as Language] }) });
  }

  function edit(content: string): void {
    // Pasted code brings its language along.
    const python = /^\s*(class \w+.*:|(async )?def \w+\()/m.test(content.replace(/^\s*\n/gm, ""));
    const language = detectLanguage(content) === "typescript" ? "typescript" : python ? "python" : undefined;
    setDraft((latest) => ({ ...latest, content, language: language ?? latest.language }));
  }

  const button = (
    <Button ref={submit} type="submit" look="primary" busy={save.pending}>
      {common("save")}
    </Button>
  );
  return (
    <Form action={save} className="">
      <Page title={saved?.name ?? own("new")} back={`/admin/${kind}`} buttons={button}>
        {save.error?.details.code === "valves_rejected" ? (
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
        ) : (
          <FormError of={save} shown={["id", "name", "meta.timeout"]} />
        )}
        {save.pending && <Progress id={draft.id || suggested.id} />}
        {saved?.type === "filter" && !saved.hooks.length && !saved.specs && (
          <Notice tone="warning">{t("noHooksText")}</Notice>
        )}
        {created && saved && <NextStep fn={saved} onChange={setSaved} />}
        <div className="grid items-start gap-4 lg:grid-cols-[minmax(0,1fr)_19rem]">
          <div className="min-w-0 space-y-3">
            <Notice tone="warning">{t("runsOnServer")}</Notice>
            <CodeEditor
              label={t("source")}
              language={draft.language}
              value={draft.content}
              onChange={edit}
              error={save.error}
              className="h-[max(22rem,calc(100dvh-15rem))]"
            />
            <p className="text-muted-foreground text-xs">{t("editorKeys")}</p>
          </div>
          <FunctionSettings
            values={draft}
            suggested={suggested}
            saved={saved}
            errors={save.fields}
            onChange={change}
          />
        </div>
      </Page>
    </Form>
  );
}
