import { Globe } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import type { FunctionDetails } from "@/lib/functions/present";
import type { ModelRecord } from "@/lib/models/records";
import { Badge } from "../../ui/badge";
import { Button } from "../../ui/button";
import { Checkbox } from "../../ui/field";
import { Notice } from "../../ui/notice";
import { FunctionIcon } from "../../ui/picture";
import { Tip } from "../../ui/tip";
import { Section } from "../page";

type Meta = ModelRecord["meta"];

interface Props {
  /** In the order that they run. */
  functions: FunctionDetails[];
  meta: Meta;
  onChange(fields: Meta): void;
}

/** Which filters a model has, which of them start switched on, and the chain that results. */
export function ModelFilters({ functions, meta, onChange }: Props): ReactNode {
  const t = useTranslations("models");
  const attached = meta.filterIds ?? [];
  const defaults = meta.defaultFilterIds ?? [];
  const inScope = functions.filter((fn) => fn.is_global || attached.includes(fn.id));
  const toggleable = inScope.filter((fn) => fn.toggle);
  const chain = inScope.filter((fn) => fn.is_active);
  const missing = attached.filter((id) => !functions.some((fn) => fn.id === id));

  function detach(ids: string[]): void {
    const kept = (id: string): boolean => !ids.includes(id);
    onChange({ filterIds: attached.filter(kept), defaultFilterIds: defaults.filter(kept) });
  }

  const label = (fn: FunctionDetails): ReactNode => (
    <>
      <FunctionIcon src={fn.icon} className="size-4 text-muted-foreground" />
      <span className="truncate">{fn.name}</span>
    </>
  );

  return (
    <div className="min-w-0 space-y-4">
      <Section title={t("filters")} text={t(functions.length ? "filtersText" : "noFilters")}>
        <ul className="space-y-2.5 empty:hidden">
          {functions.map((fn) => {
            const reason = fn.is_global
              ? t(fn.is_active ? "globalReason" : "globalInactiveReason")
              : undefined;
            return (
              <Tip key={fn.id} text={reason}>
                <li className="flex items-center gap-2">
                  <Checkbox
                    className="flex-1"
                    aria-description={reason}
                    disabled={fn.is_global}
                    checked={inScope.includes(fn)}
                    onChange={({ target }) =>
                      target.checked ? onChange({ filterIds: [...attached, fn.id] }) : detach([fn.id])
                    }
                  >
                    {label(fn)}
                  </Checkbox>
                  {!fn.is_active && <Badge tone="warning">{t("inactive")}</Badge>}
                  {fn.toggle && <Badge tone="primary">{t("toggleable")}</Badge>}
                  {fn.is_global && <Globe className="size-4 shrink-0 text-primary" />}
                </li>
              </Tip>
            );
          })}
        </ul>
        {missing.length > 0 && (
          <Notice
            tone="warning"
            action={
              <Button small onClick={() => detach(missing)}>
                {t("forget")}
              </Button>
            }
          >
            {t("missingFilters", { ids: missing.join(", ") })}
          </Notice>
        )}
      </Section>

      {toggleable.length > 0 && (
        <Section title={t("defaults")} text={t("defaultsText")}>
          <div className="space-y-2.5">
            {toggleable.map((fn) => (
              <Checkbox
                key={fn.id}
                checked={defaults.includes(fn.id)}
                onChange={({ target }) =>
                  onChange({
                    defaultFilterIds: target.checked
                      ? [...defaults, fn.id]
                      : defaults.filter((id) => id !== fn.id),
                  })
                }
              >
                {label(fn)}
              </Checkbox>
            ))}
          </div>
        </Section>
      )}

      <Section title={t("chain")} text={t(chain.length ? "chainText" : "emptyChain")}>
        <ol className="space-y-3 empty:hidden">
          {chain.map((fn, i) => (
            <li key={fn.id} className="flex items-center gap-3">
              <span
                aria-hidden
                className="grid size-6 shrink-0 place-items-center rounded-full bg-primary-soft font-semibold text-primary text-xs"
              >
                {i + 1}
              </span>
              <div className="min-w-0 flex-1">
                <div className="truncate font-medium">{fn.name}</div>
                <div className="text-muted-foreground text-xs">
                  {[
                    t("priority", { priority: fn.priority }),
                    fn.hooks.join(", "),
                    fn.holds_reply && t("holds"),
                  ]
                    .filter(Boolean)
                    .join(" · ")}
                </div>
              </div>
              <Badge>
                {t(!fn.toggle ? "always" : defaults.includes(fn.id) ? "onByDefault" : "whenSelected")}
              </Badge>
            </li>
          ))}
        </ol>
      </Section>
    </div>
  );
}
