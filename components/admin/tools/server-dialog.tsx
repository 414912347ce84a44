import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import type { ToolServer } from "@/lib/tools/servers/records";
import { api } from "../../api";
import { Dialog } from "../../ui/dialog";
import { Disclosure } from "../../ui/disclosure";
import { SelectField, TextField } from "../../ui/field";
import { Form } from "../../ui/form";
import { AccessField } from "../access";
import { HeadersField, KeyField, TestButtons, toHeaders, useTestable } from "../server-form";
import { ApprovalField } from "./approval";

export const SERVERS = "/api/v1/tools/servers";

const BLANK: ToolServer = {
  id: "",
  type: "mcp",
  name: "",
  description: "",
  url: "",
  key: "",
  headers: {},
  enabled: true,
  timeout: 120,
  approval: [],
  access_grants: null,
};

interface Props {
  server: ToolServer | undefined;
  onSaved(): Promise<unknown>;
  onClose(): void;
}

export function ServerDialog({ server, onSaved, onClose }: Props): ReactNode {
  const t = useTranslations("servers");
  const common = useTranslations("common");
  const start = server ?? BLANK;
  const [draft, setDraft] = useState({
    ...start,
    headers: Object.entries(start.headers),
    timeout: String(start.timeout),
  });
  const [tools, setTools] = useState<{ name: string }[]>([]);
  const set = (fields: Partial<typeof draft>): void => setDraft({ ...draft, ...fields });
  const suggestedId =
    draft.name
      .toLowerCase()
      .match(/[a-z][a-z\d]*/g)
      ?.join("_")
      .slice(0, 30) ?? "";
  const form = {
    ...draft,
    id: draft.id || suggestedId,
    headers: toHeaders(draft.headers),
    timeout: Number(draft.timeout),
  };

  const action = useTestable(draft, {
    async test() {
      const found = await api<{ tools: { name: string }[] }>(`${SERVERS}/test`, form);
      setTools(found.tools);
      return t("works", { count: found.tools.length });
    },
    save: () =>
      api(server ? `${SERVERS}/id/${server.id}` : SERVERS, form)
        .then(onSaved)
        .then(onClose),
  });
  const { fields } = action;

  return (
    <Dialog title={t(server ? "edit" : "add")} onClose={onClose}>
      <Form action={action}>
        <SelectField
          label={t("type")}
          disabled={Boolean(server)}
          choices={(["mcp", "openapi"] as const).map((one) => [one, t(`types.${one}`)])}
          value={draft.type}
          onChange={(type) => set({ type })}
        />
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
            disabled={Boolean(server)}
            error={fields.id}
            onChange={(id) => set({ id })}
          />
        </div>
        <TextField
          label={t("url")}
          hint={t(`urlHints.${draft.type}`)}
          type="url"
          value={draft.url}
          error={fields.url}
          onChange={(url) => set({ url })}
        />
        <KeyField value={draft.key} error={fields.key} onChange={(key) => set({ key })} />
        <AccessField
          attachable
          grants={draft.access_grants}
          onChange={(access_grants) => set({ access_grants })}
        />
        <ApprovalField tools={tools} value={draft.approval} onChange={(approval) => set({ approval })} />
        <Disclosure summary={t("more")} open={draft.headers.length > 0}>
          <div className="space-y-4 pt-1">
            <TextField
              label={common("description")}
              value={draft.description}
              onChange={(description) => set({ description })}
            />
            <HeadersField pairs={draft.headers} onChange={(headers) => set({ headers })} />
            <TextField
              label={t("timeout")}
              type="number"
              value={draft.timeout}
              onChange={(timeout) => set({ timeout })}
            />
          </div>
        </Disclosure>
        <TestButtons action={action} shown={["id", "name", "url", "key"]} />
      </Form>
    </Dialog>
  );
}
