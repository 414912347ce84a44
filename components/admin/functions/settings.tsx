import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import type { FunctionDetails } from "@/lib/functions/present";
import type { FunctionType, Language } from "@/lib/hosts/protocol";
import type { Grant } from "@/lib/models/access";
import { Field, Select, TextArea, TextField } from "../../ui/field";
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

  function choice<K extends "language" | "on_error" | "reply">(
    key: K,
    options: Settings[K][],
    name: (option: Settings[K]) => string,
    hint?: string,
  ): ReactNode {
    return (
      <Field label={t(key as "language" | "on_error" | "reply")} hint={hint}>
        {(control) => (
          <Select
            {...control}
            value={values[key]}
            onChange={({ target }) => onChange({ [key]: target.value })}
          >
            {options.map((option) => (
              <option key={option} value={option}>
                {name(option)}
              </option>
            ))}
          </Select>
        )}
      </Field>
    );
  }

  const toolkit = type === "tool";
  const judged =
    values.reply === "auto" &&
    saved &&
    (saved.meta.reply ?? "auto") === "auto" &&
    saved.hooks.includes("outlet");
  return (
    <div className="space-y-4">
      {onTemplate && (
        <Field label={t("type")} hint={t(`typeHints.${type}`)}>
          {(control) => (
            <Select
              {...control}
              value={type}
              onChange={({ target }) => onTemplate(target.value as FunctionType)}
            >
              {FUNCTION_TYPES.map((one) => (
                <option key={one} value={one}>
                  {t(`types.${one}`)}
                </option>
              ))}
            </Select>
          )}
        </Field>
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
      <Field label={common("description")}>
        {(control) => (
          <TextArea
            {...control}
            value={values.description}
            placeholder={suggested.description}
            onChange={({ target }) => onChange({ description: target.value })}
          />
        )}
      </Field>
      {choice("language", ["typescript", "python"], (one) => t(`languages.${one}`))}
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
      {type === "filter" &&
        choice(
          "reply",
          ["auto", "live", "hold"],
          (one) => t(`replies.${one}`),
          t(judged ? (saved.holds_reply ? "autoHolds" : "autoStreams") : `replyHints.${values.reply}`),
        )}
      {type === "filter" &&
        choice(
          "on_error",
          ["block", "skip"],
          (one) => t(`onErrors.${one}`),
          t(`onErrorHints.${values.on_error}`),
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
