import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import useSWR from "swr";
import type { FilterSummary } from "@/lib/functions/present";
import { Checkbox, SelectField, TextField } from "../../ui/field";
import { Loaded } from "../../ui/loaded";
import { FunctionIcon } from "../../ui/picture";
import { Section } from "../page";
import type { Draft } from "./draft";

export function ModelTools({
  draft,
  onChange,
}: {
  draft: Draft;
  onChange(fields: Partial<Draft>): void;
}): ReactNode {
  const t = useTranslations("models");
  const list = useSWR<FilterSummary[]>("/api/v1/tools");
  const attached = draft.meta.toolIds ?? [];
  const set = (id: string, on: boolean): void =>
    onChange({
      meta: { ...draft.meta, toolIds: on ? [...attached, id] : attached.filter((other) => other !== id) },
    });

  return (
    <Section title={t("tools")} text={t(list.data?.length === 0 ? "noTools" : "toolsText")}>
      <div className="space-y-2.5 empty:hidden">
        <Loaded from={list}>
          {(toolkits) =>
            toolkits.map(({ id, name, icon }) => (
              <Checkbox
                key={id}
                checked={attached.includes(id)}
                onChange={({ target }) => set(id, target.checked)}
              >
                <FunctionIcon src={icon} type="tool" className="size-4 text-muted-foreground" />
                <span className="truncate">{name}</span>
              </Checkbox>
            ))
          }
        </Loaded>
      </div>
      <div className="grid gap-4 sm:grid-cols-2">
        <SelectField
          label={t("calling")}
          hint={draft.legacy ? t("legacyHint") : undefined}
          choices={(["native", "legacy"] as const).map((one) => [one, t(one)])}
          value={draft.legacy ? "legacy" : "native"}
          onChange={(calling) => onChange({ legacy: calling === "legacy" })}
        />
        <TextField
          label={t("maxRounds")}
          type="number"
          min={1}
          placeholder="25"
          value={draft.numbers.max_tool_rounds}
          onChange={(max_tool_rounds) => onChange({ numbers: { ...draft.numbers, max_tool_rounds } })}
        />
      </div>
    </Section>
  );
}
