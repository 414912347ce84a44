import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import type { FunctionDetails } from "@/lib/functions/present";
import { Badge } from "../../ui/badge";
import { Checkbox } from "../../ui/field";
import { FunctionIcon } from "../../ui/picture";
import { Section } from "../page";

interface Props {
  actions: FunctionDetails[];
  attached: string[];
  onChange(attached: string[]): void;
}

export function ModelActions({ actions, attached, onChange }: Props): ReactNode {
  const t = useTranslations("models");
  if (!actions.length) return null;
  return (
    <Section title={t("actions")} text={t("actionsText")}>
      <div className="space-y-2.5">
        {actions.map(({ id, name, icon, is_global, is_active }) => (
          <Checkbox
            key={id}
            disabled={is_global}
            checked={is_global || attached.includes(id)}
            onChange={({ target }) =>
              onChange(target.checked ? [...attached, id] : attached.filter((other) => other !== id))
            }
          >
            <FunctionIcon src={icon} type="action" className="size-4 text-muted-foreground" />
            <span className="truncate">{name}</span>
            {!is_active && <Badge tone="warning">{t("inactive")}</Badge>}
          </Checkbox>
        ))}
      </div>
    </Section>
  );
}
