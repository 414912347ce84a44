import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import useSWR from "swr";
import type { Knowledge } from "@/lib/knowledge/records";
import { Checkbox } from "../../ui/field";
import { Section } from "../page";
import type { Draft } from "./draft";

export function ModelKnowledge({
  meta,
  onChange,
}: {
  meta: Draft["meta"];
  onChange(fields: Draft["meta"]): void;
}): ReactNode {
  const t = useTranslations("models");
  const { data } = useSWR<{ items: Knowledge[] }>("/api/v1/knowledge");
  const attached = meta.knowledge ?? [];
  // One that another admin attached is listed too, so that it can be taken off.
  const all = [
    ...new Map([...attached, ...(data?.items ?? [])].map(({ id, name }) => [id, String(name ?? id)])),
  ].sort((a, b) => a[1].localeCompare(b[1]));
  return (
    <Section title={t("knowledge")} text={t(all.length ? "knowledgeText" : "noKnowledge")}>
      {all.map(([id, name]) => (
        <Checkbox
          key={id}
          checked={attached.some((one) => one.id === id)}
          onChange={({ target }) =>
            onChange({
              knowledge: target.checked
                ? [...attached, { type: "collection", id, name }]
                : attached.filter((one) => one.id !== id),
            })
          }
        >
          <span className="truncate">{name}</span>
        </Checkbox>
      ))}
    </Section>
  );
}
