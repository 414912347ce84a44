import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import { Badge } from "../ui/badge";
import { Button } from "../ui/button";
import { Checkbox, Field } from "../ui/field";
import { ValveControl } from "./control";
import type { Valve } from "./schema";

interface Props {
  valve: Valve;
  /** `undefined` where the default applies. */
  value: unknown;
  error: string | undefined;
  onChange(value: unknown): void;
}

const EMPTY = { text: "", secret: "", switch: false, number: 0, list: [], multiselect: [], json: {} };

export function ValveField({ valve, value, error, onChange }: Props): ReactNode {
  const t = useTranslations("valves");
  // Controls that hold half-typed text start afresh when their value is set from outside.
  const [generation, setGeneration] = useState(0);
  const { control } = valve;
  const effective = value === undefined ? valve.default : value;

  function replace(next: unknown): void {
    onChange(next);
    setGeneration(generation + 1);
  }

  const { min, max } = control.kind === "number" ? control : { min: undefined, max: undefined };
  const hints = [
    valve.description,
    min !== undefined && max !== undefined && t("between", { min, max }),
    min !== undefined && max === undefined && t("atLeast", { min }),
    min === undefined && max !== undefined && t("atMost", { max }),
    control.kind === "list" && t("onePerLine"),
    control.kind === "json" && t("asJson"),
  ];
  const something =
    valve.default ?? (control.kind === "select" ? control.options[0]?.value : EMPTY[control.kind]);

  const aside = (
    <div className="flex h-5 shrink-0 items-center gap-2">
      {valve.required && <Badge tone="warning">{t("required")}</Badge>}
      {valve.nullable && (
        <Checkbox
          className="gap-1.5! text-xs"
          checked={effective == null}
          onChange={({ target }) => replace(target.checked ? null : something)}
        >
          {t("none")}
        </Checkbox>
      )}
      {value === undefined ? (
        !valve.required && <Badge>{t("default")}</Badge>
      ) : (
        <Button small look="quiet" className="-mr-2.5" onClick={() => replace(undefined)}>
          {t("reset")}
        </Button>
      )}
    </div>
  );

  return (
    <fieldset className="min-w-0" name={valve.name}>
      <Field label={valve.label} hint={hints.filter(Boolean).join(" ")} error={error} aside={aside}>
        {(field) => (
          <ValveControl
            key={generation}
            control={control}
            field={{ ...field, "aria-required": valve.required }}
            value={effective}
            onChange={onChange}
          />
        )}
      </Field>
    </fieldset>
  );
}
