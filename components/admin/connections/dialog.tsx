import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import type { ConnectionForm } from "@/lib/providers/connections";
import { api } from "../../api";
import { Dialog } from "../../ui/dialog";
import { Disclosure } from "../../ui/disclosure";
import { Checkbox, type Choice, SelectField, TextField } from "../../ui/field";
import { Form } from "../../ui/form";
import type { Pair } from "../../ui/pairs";
import { HeadersField, KeyField, TestButtons, toHeaders, useTestable } from "../server-form";
import { BLANK, PRESETS } from "./presets";

interface Props {
  connection: ConnectionForm & { id?: string };
  onSaved(): Promise<unknown>;
  onClose(): void;
}

type Draft = Omit<ConnectionForm, "headers" | "model_ids" | "timeout"> & {
  headers: Pair[];
  model_ids: string;
  timeout: string;
};

function toDraft({ headers, model_ids, timeout, ...rest }: ConnectionForm): Draft {
  return {
    ...rest,
    headers: Object.entries(headers),
    model_ids: model_ids.join(", "),
    timeout: String(timeout),
  };
}

function toForm({ headers, model_ids, timeout, ...rest }: Draft): ConnectionForm {
  return {
    ...rest,
    name: rest.name || (URL.canParse(rest.url) ? new URL(rest.url).host : ""),
    headers: toHeaders(headers),
    model_ids: model_ids.split(",").filter((id) => id.trim()),
    timeout: Number(timeout),
  };
}

export function ConnectionDialog({ connection, onSaved, onClose }: Props): ReactNode {
  const t = useTranslations("connections");
  const common = useTranslations("common");
  const { id } = connection;
  const [draft, setDraft] = useState(() => toDraft(connection));
  const set = (fields: Partial<Draft>): void => setDraft({ ...draft, ...fields });
  const action = useTestable(draft, {
    async test() {
      const { models } = await api<{ models: string[] }>("/api/v1/connections/test", {
        ...toForm(draft),
        id,
      });
      return t("works", { count: models.length });
    },
    save: () =>
      api(id ? `/api/v1/connections/${id}` : "/api/v1/connections", toForm(draft))
        .then(onSaved)
        .then(onClose),
  });
  const { fields } = action;

  return (
    <Dialog title={t(id ? "edit" : "add")} onClose={onClose}>
      <Form action={action}>
        {!id && (
          <SelectField
            label={t("preset")}
            choices={[["", t("otherServer")], ...PRESETS.map(({ name }): Choice => [name, name])]}
            value={PRESETS.find(({ url }) => url === draft.url)?.name ?? ""}
            onChange={(chosen) => set(toDraft(PRESETS.find(({ name }) => name === chosen) ?? BLANK))}
          />
        )}
        <TextField
          label={common("name")}
          value={draft.name}
          error={fields.name}
          onChange={(name) => set({ name })}
        />
        <TextField
          label={t("url")}
          type="url"
          placeholder="https://…/v1"
          value={draft.url}
          error={fields.url}
          onChange={(url) => set({ url })}
        />
        <KeyField value={draft.key} error={fields.key} onChange={(key) => set({ key })} />
        <div className="space-y-1">
          <Checkbox checked={draft.local} onChange={({ target }) => set({ local: target.checked })}>
            {t("isLocal")}
          </Checkbox>
          <p className="pl-6.5 text-muted-foreground text-xs">{t("localHint")}</p>
        </div>
        <Disclosure summary={t("more")} open={draft.headers.length > 0}>
          <div className="space-y-4 pt-1">
            <HeadersField pairs={draft.headers} onChange={(headers) => set({ headers })} />
            <TextField
              label={t("modelIds")}
              hint={t("modelIdsHint")}
              value={draft.model_ids}
              onChange={(model_ids) => set({ model_ids })}
            />
            <TextField
              label={t("prefix")}
              hint={t("prefixHint")}
              value={draft.prefix}
              onChange={(prefix) => set({ prefix })}
            />
            <TextField
              label={t("timeout")}
              hint={t("timeoutHint")}
              type="number"
              value={draft.timeout}
              onChange={(timeout) => set({ timeout })}
            />
            <Checkbox
              checked={draft.stream_options}
              onChange={({ target }) => set({ stream_options: target.checked })}
            >
              {t("streamOptions")}
            </Checkbox>
            <Checkbox
              checked={draft.replay_reasoning}
              onChange={({ target }) => set({ replay_reasoning: target.checked })}
            >
              {t("replayReasoning")}
            </Checkbox>
          </div>
        </Disclosure>
        <TestButtons action={action} shown={["name", "url", "key"]} />
      </Form>
    </Dialog>
  );
}
