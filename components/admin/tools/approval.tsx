import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Checkbox } from "../../ui/field";

interface Props {
  tools: { name: string; needsApproval?: boolean }[];
  value: string[];
  onChange(value: string[]): void;
}

/** Which of a toolkit's tools the user must allow each time. */
export function ApprovalField({ tools, value, onChange }: Props): ReactNode {
  const t = useTranslations("tools");
  const all = value.includes("*");
  const set = (name: string, on: boolean): void =>
    onChange(on ? [...value, name] : value.filter((other) => other !== name));
  const unlisted = value.filter((name) => name !== "*" && !tools.some((tool) => tool.name === name));
  return (
    <fieldset className="min-w-0 space-y-2">
      <legend className="font-medium">{t("approval")}</legend>
      <Checkbox checked={all} onChange={({ target }) => set("*", target.checked)}>
        {t("everyTool")}
      </Checkbox>
      {[...tools, ...unlisted.map((name) => ({ name, needsApproval: false }))].map(
        ({ name, needsApproval }) => (
          <Checkbox
            key={name}
            disabled={all || needsApproval}
            checked={all || needsApproval || value.includes(name)}
            onChange={({ target }) => set(name, target.checked)}
          >
            <code className="truncate text-xs">{name}</code>
          </Checkbox>
        ),
      )}
    </fieldset>
  );
}
