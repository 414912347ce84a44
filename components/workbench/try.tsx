import { Play } from "lucide-react";
import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import { mutate } from "swr";
import type { FunctionDetails } from "@/lib/functions/present";
import type { FunctionType } from "@/lib/hosts/protocol";
import { resultOf } from "@/lib/workbench/result";
import type { Draft, Sample } from "@/lib/workbench/sample";
import type { Tried } from "@/lib/workbench/try";
import type { Mark } from "../admin/functions/code-editor";
import { type ApiError, api, functionPath } from "../api";
import { Button } from "../ui/button";
import { FormDialog } from "../ui/dialog";
import { TextField } from "../ui/field";
import { Form, FormError } from "../ui/form";
import { useAction } from "../use-action";
import { Text } from "./diff";
import { SampleForm } from "./sample-form";
import { duration, OutcomeBadge, Timeline } from "./timeline";
import { replyIn, useSample } from "./use-sample";

interface Props {
  type: FunctionType;
  draft: Draft;
  saved: FunctionDetails | undefined;
  /** Shows in the editor where the draft failed. */
  onMark(mark: Mark | undefined): void;
}

interface Run {
  draft: Draft;
  sample: Sample;
  tried: Tried;
}

const run = (draft: Draft, sample: Sample): Promise<Tried> => api("/api/v1/workbench/try", { draft, sample });

export function TryIt({ type, draft, saved, onMark }: Props): ReactNode {
  const t = useTranslations("workbench");
  const kept = useSample();
  const [last, setLast] = useState<Run>();
  const [naming, setNaming] = useState(false);

  const trying = useAction(async () => {
    const sample = kept.read();
    setLast(undefined);
    const tried = await run(draft, sample).catch((error: ApiError) => {
      onMark({ line: error.details.line, message: error.message });
      throw error;
    });
    const problem = tried.trace.steps.find(
      ({ fn, outcome }) => fn === draft.id && outcome === "failed",
    )?.problem;
    onMark(problem && { line: problem.line, message: problem.message ?? problem.code });
    setLast({ draft, sample, tried });
  });

  const keeping = useAction(async (form: FormData) => {
    if (!last || !saved) return;
    // A model answers differently each time, so a case has this answer typed in.
    const frozen = type === "filter" &&
      last.sample.responder === "model" && { ...last.sample, ...replyIn(last.tried.trace) };
    const expected = resultOf(frozen ? await run(last.draft, frozen) : last.tried);
    await api(functionPath(saved.id, "/cases"), {
      name: form.get("name"),
      sample: frozen || last.sample,
      expected,
    });
    await mutate(functionPath(saved.id, "/cases"));
    setNaming(false);
  });

  return (
    <>
      <Form action={trying} className="space-y-3">
        <SampleForm
          sample={kept.draft}
          type={type}
          tools={last?.tried.tools ?? saved?.specs ?? []}
          onChange={kept.change}
        />
        <div className="flex flex-wrap items-center gap-2">
          <Button type="submit" look="primary" busy={trying.pending}>
            {!trying.pending && <Play />}
            {t("run")}
          </Button>
          {last && saved && <Button onClick={() => setNaming(true)}>{t("keepCase")}</Button>}
          {!last && <span className="min-w-0 flex-1 text-muted-foreground text-xs">{t("safe")}</span>}
        </div>
        <FormError of={trying} />
      </Form>
      {last && <Result tried={last.tried} id={last.draft.id} />}
      {naming && (
        <FormDialog
          title={t("keepCase")}
          description={t("keepText")}
          action={keeping}
          shown={["name"]}
          onClose={() => setNaming(false)}
        >
          <TextField label={t("caseName")} name="name" error={keeping.fields.name} />
        </FormDialog>
      )}
    </>
  );
}

function Result({ tried: { trace, output, events, log }, id }: { tried: Tried; id: string }): ReactNode {
  const t = useTranslations("workbench");
  const texts = {
    output,
    events: events.map((event) => JSON.stringify(event)).join("\n"),
    log: log.map(({ text }) => text).join("\n"),
  };
  return (
    <section aria-label={t("result")} className="space-y-3 border-t pt-3">
      <h2 className="flex items-center gap-2 font-semibold">
        {t("result")} <OutcomeBadge outcome={trace.outcome} />
        <span className="font-normal text-muted-foreground text-xs">{duration(trace.ms)}</span>
      </h2>
      <Timeline trace={trace} focus={id} />
      {(["output", "events", "log"] as const).map(
        (name) =>
          texts[name] && (
            <div key={name} className="space-y-1">
              <h3 className="font-medium">{t(name)}</h3>
              <Text label={t(name)}>{texts[name]}</Text>
            </div>
          ),
      )}
    </section>
  );
}
