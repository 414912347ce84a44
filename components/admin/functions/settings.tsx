import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import type { FunctionDetails } from "@/lib/functions/present";
import type { FunctionType, Language } from "@/lib/hosts/protocol";
import type { Grant } from "@/lib/models/access";
import { SelectField, TextAreaField, TextField } from "../../ui/field";
import { AccessField } from "../access";
import { ApprovalField } from "../tools/approval";
import { FUNCTION_TYPES } from "./templates";

export interface Settings {
  id: string;
  name: string;
  description: string;
  language: Language;
  timeout: string;
  on_error: "block" | "skip";
  reply: "auto" | "live" | "hold";
  approval: string[];
  access_grants: Grant[] | null;
}

interface Props {
  type: FunctionType;
  /** Given while the source is still a template. */
  onTemplate?(type: FunctionType): void;
  values: Settings;
  /** What the source says, which applies where a field is left empty. */
  suggested: Pick<Settings, "id" | "name" | "description">;
  saved: FunctionDetails | undefined;
  errors: Record<string, string>;
  onChange(fields: Partial<Settings>): void;
}

export function FunctionSettings({
  type,
  onTemplate,
  values,
  suggested,
  saved,
  errors,
  onChange,
}: Props): ReactNode {
  const t = useTranslations("functions");
  const common = useTranslations("common");

  const toolkit = type === "tool";
  const judged =
    values.reply === "auto" &&
    saved &&
    (saved.meta.reply ?? "auto") === "auto" &&
    saved.hooks.includes("outlet");
  return (
    <div className="space-y-4">
      {onTemplate && (
        <SelectField
          label={t("type")}
          hint={t(`typeHints.${type}`)}
          choices={FUNCTION_TYPES.map((one) => [one, t(`types.${one}`)])}
          value={type}
          onChange={onTemplate}
        />
      )}
      <TextField
        label={common("name")}
        value={values.name}
        placeholder={suggested.name}
        error={errors.name}
        onChange={(name) => onChange({ name })}
      />
      <TextField
        label={t("id")}
        value={values.id}
        placeholder={suggested.id}
        disabled={Boolean(saved)}
        error={errors.id}
        onChange={(id) => onChange({ id })}
      />
      <TextAreaField
        label={common("description")}
        value={values.description}
        placeholder={suggested.description}
        onChange={(description) => onChange({ description })}
      />
      <SelectField
        label={t("language")}
        choices={(["typescript", "python"] as const).map((one) => [one, t(`languages.${one}`)])}
        value={values.language}
        onChange={(language) => onChange({ language })}
      />
      <hr />
      {toolkit && (
        <AccessField
          attachable
          grants={values.access_grants}
          onChange={(access_grants) => onChange({ access_grants })}
        />
      )}
      {(toolkit || saved?.specs) && (
        <ApprovalField
          tools={saved?.specs ?? []}
          value={values.approval}
          onChange={(approval) => onChange({ approval })}
        />
      )}
      {type === "filter" && (
        <>
          <SelectField
            label={t("reply")}
            hint={t(
              judged ? (saved.holds_reply ? "autoHolds" : "autoStreams") : `replyHints.${values.reply}`,
            )}
            choices={(["auto", "live", "hold"] as const).map((one) => [one, t(`replies.${one}`)])}
            value={values.reply}
            onChange={(reply) => onChange({ reply })}
          />
          <SelectField
            label={t("on_error")}
            hint={t(`onErrorHints.${values.on_error}`)}
            choices={(["block", "skip"] as const).map((one) => [one, t(`onErrors.${one}`)])}
            value={values.on_error}
            onChange={(on_error) => onChange({ on_error })}
          />
        </>
      )}
      <TextField
        label={t("timeout")}
        hint={t("timeoutHint")}
        type="number"
        value={values.timeout}
        error={errors["meta.timeout"]}
        onChange={(timeout) => onChange({ timeout })}
      />
    </div>
  );
}
