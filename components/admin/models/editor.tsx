"use client";
import { useRouter } from "next/navigation";
import { useTranslations } from "next-intl";
import { type ReactNode, useId } from "react";
import { toast } from "sonner";
import useSWRImmutable from "swr/immutable";
import type { FunctionDetails } from "@/lib/functions/present";
import { idFrom } from "@/lib/functions/source";
import type { ModelOverview } from "@/lib/models/overview";
import { ApiError, api } from "../../api";
import { Button } from "../../ui/button";
import { type Choice, SelectField, TextAreaField, TextField } from "../../ui/field";
import { Form, FormError } from "../../ui/form";
import { Loaded } from "../../ui/loaded";
import { Pairs } from "../../ui/pairs";
import { useAction } from "../../use-action";
import { useQuery } from "../../use-address";
import { useDraft } from "../../use-draft";
import { AccessField } from "../access";
import { Page, Section } from "../page";
import { ModelActions } from "./actions";
import { type Draft, NUMBERS, toDraft, toForm } from "./draft";
import { ModelFilters } from "./filters";
import { IconField } from "./icon-field";
import { ModelKnowledge } from "./knowledge";
import { ModelTools } from "./tools";

/** Edits the model that `?id=` names, or a new one, which `?from=` makes a clone. */
export function ModelPage(): ReactNode {
  const t = useTranslations("models");
  const query = useQuery();
  const [id, from] = [query.get("id"), query.get("from")];
  const loaded = useSWRImmutable([id, from, useId()], async () => {
    const [models, functions] = await Promise.all([
      api<ModelOverview[]>("/api/v1/models/all"),
      api<FunctionDetails[]>("/api/v1/functions/list"),
    ]);
    const model = models.find((one) => one.id === (id ?? from));
    if (id && !model) throw new ApiError(t("notFound", { id }), 404);
    const start = toDraft(model);
    const clone = !id &&
      model && { ...start, id: "", name: t("copyOf", { name: model.name }), base: start.base ?? model.id };
    return { models, functions, start: clone || start };
  });
  if (loaded.data) return <Editor {...loaded.data} />;
  return (
    <Page title={t("title")} back="/admin/models">
      <Loaded from={loaded}>{() => null}</Loaded>
    </Page>
  );
}

interface Props {
  models: ModelOverview[];
  functions: FunctionDetails[];
  start: Draft;
}

function Editor({ models, functions, start }: Props): ReactNode {
  const t = useTranslations("models");
  const common = useTranslations("common");
  const router = useRouter();
  const [draft, setDraft, markSaved] = useDraft(`model:${start.id}:${start.name}`, start);
  const isNew = !start.id;
  const set = (fields: Partial<Draft>): void => setDraft((latest) => ({ ...latest, ...fields }));
  const setMeta = (fields: Draft["meta"]): void =>
    setDraft((latest) => ({ ...latest, meta: { ...latest.meta, ...fields } }));

  const suggestedId = idFrom(draft.name).replaceAll("_", "-").replace(/^-/, "");
  const save = useAction(async () => {
    const id = draft.id || suggestedId;
    const refuse = (field: string, message: string): ApiError =>
      new ApiError(message, 400, { fields: { [field]: message } });
    if (draft.base === "") throw refuse("base_model_id", t("chooseBase"));
    if (isNew && models.some((model) => model.id === id)) throw refuse("id", t("idTaken"));
    await api(isNew ? "/api/v1/models/create" : "/api/v1/models/model/update", {
      ...toForm({ ...draft, id }),
      if_version: isNew ? undefined : draft.version,
    });
    markSaved(draft);
    toast.success(common("saved"));
    router.push("/admin/models");
  });
  const { fields } = save;

  /** The new base's filters are ticked, so that a custom model is no way around them by oversight. */
  function setBase(base: string): void {
    const metaOf = (id: string | null): Draft["meta"] =>
      models.find((model) => model.id === id)?.record?.meta ?? {};
    const carry = (key: "filterIds" | "defaultFilterIds"): string[] => {
      const own = draft.meta[key]?.filter((id) => !isNew || !metaOf(draft.base)[key]?.includes(id)) ?? [];
      return [...new Set([...own, ...(metaOf(base)[key] ?? [])])];
    };
    set({ base });
    setMeta({ filterIds: carry("filterIds"), defaultFilterIds: carry("defaultFilterIds") });
  }

  const bases = models
    .filter(({ record }) => !record?.base_model_id)
    .map(({ id, name }): Choice => [id, name]);
  if (!bases.some(([id]) => id === draft.base)) bases.unshift([draft.base ?? "", draft.base || t("choose")]);
  const button = (
    <Button type="submit" look="primary" busy={save.pending}>
      {common("save")}
    </Button>
  );
  return (
    <Form action={save} className="">
      <Page title={isNew ? t("new") : start.name} back="/admin/models" buttons={button}>
        <FormError of={save} shown={["id", "name", "base_model_id"]} />
        <div className="grid items-start gap-4 lg:grid-cols-2">
          <div className="min-w-0 space-y-4">
            <Section title={t("general")}>
              <div className="grid gap-4 sm:grid-cols-2">
                <TextField
                  label={common("name")}
                  value={draft.name}
                  error={fields.name}
                  onChange={(name) => set({ name })}
                />
                <TextField
                  label={t("id")}
                  value={draft.id}
                  placeholder={suggestedId}
                  disabled={!isNew}
                  error={fields.id}
                  onChange={(id) => set({ id })}
                />
              </div>
              {draft.base !== null && (
                <SelectField
                  label={t("base")}
                  choices={bases}
                  value={draft.base}
                  error={fields.base_model_id}
                  onChange={setBase}
                />
              )}
              <TextField
                label={common("description")}
                value={draft.meta.description ?? ""}
                onChange={(description) => setMeta({ description })}
              />
              <IconField
                value={draft.meta.profile_image_url ?? ""}
                onChange={(profile_image_url) => setMeta({ profile_image_url })}
              />
              <TextAreaField
                label={t("system")}
                hint={t("systemHint")}
                className="min-h-24"
                value={draft.system}
                onChange={(system) => set({ system })}
              />
            </Section>
            <Section title={t("parameters")} text={t("parametersText")}>
              <div className="grid grid-cols-3 gap-3">
                {NUMBERS.map((name) => (
                  <TextField
                    key={name}
                    label={t(`numbers.${name}`)}
                    type="number"
                    step="any"
                    min={0}
                    value={draft.numbers[name]}
                    onChange={(text) => set({ numbers: { ...draft.numbers, [name]: text } })}
                  />
                ))}
              </div>
              <Pairs
                pairs={draft.others}
                addLabel={t("addParameter")}
                onChange={(others) => set({ others })}
              />
            </Section>
            <Section title={t("access")}>
              <AccessField grants={draft.grants} onChange={(grants) => set({ grants: grants ?? [] })} />
            </Section>
          </div>
          <div className="min-w-0 space-y-4">
            <ModelFilters
              functions={functions.filter(({ type }) => type === "filter")}
              meta={draft.meta}
              onChange={setMeta}
            />
            <ModelKnowledge meta={draft.meta} onChange={setMeta} />
            <ModelTools draft={draft} onChange={set} />
            <ModelActions
              actions={functions.filter(({ type }) => type === "action")}
              attached={draft.meta.actionIds ?? []}
              onChange={(actionIds) => setMeta({ actionIds })}
            />
          </div>
        </div>
      </Page>
    </Form>
  );
}
