import { Eye, EyeOff } from "lucide-react";
import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import { parsedIfJson } from "@/lib/core/json";
import { MASK } from "@/lib/core/mask";
import { IconButton } from "../ui/button";
import { Checkbox, type ControlProps, Input, Select, TextArea } from "../ui/field";
import { Switch } from "../ui/switch";
import type { Control, Option } from "./schema";

interface Props {
  control: Control;
  field: ControlProps & { "aria-required": boolean };
  value: unknown;
  /** `undefined` stands for the default. Text that is no value is passed on, for the server to name. */
  onChange(value: unknown): void;
}

export function ValveControl({ control, field, value, onChange }: Props): ReactNode {
  switch (control.kind) {
    case "switch":
      return <Switch {...field} checked={value === true} onCheckedChange={onChange} />;
    case "text":
      return (
        <TextArea
          {...field}
          rows={1}
          value={String(value ?? "")}
          onChange={(event) => onChange(event.target.value)}
        />
      );
    case "secret":
      return <Secret {...{ field, value, onChange }} />;
    case "select":
      return <Dropdown options={withStrays(control.options, [value])} {...{ field, value, onChange }} />;
    case "multiselect":
      return <Choices options={control.options} {...{ field, value, onChange }} />;
    case "number":
      return (
        <Input
          {...field}
          type="number"
          min={control.min}
          max={control.max}
          step={control.integer ? 1 : "any"}
          defaultValue={value == null ? "" : String(value)}
          onInput={({ currentTarget: input }) =>
            onChange(input.validity.badInput ? "?" : input.value ? input.valueAsNumber : undefined)
          }
        />
      );
    case "list": {
      const read = (text: string): unknown[] =>
        text
          .split(control.numbers ? /[\n,]/ : "\n")
          .map((line) => line.trim())
          .filter(Boolean)
          .map((line) => (control.numbers && !Number.isNaN(Number(line)) ? Number(line) : line));
      const lines = Array.isArray(value) ? value.join("\n") : "";
      return (
        <TextArea
          {...field}
          className="min-h-16"
          defaultValue={lines}
          onChange={(event) => onChange(read(event.target.value))}
        />
      );
    }
    case "json":
      return (
        <TextArea
          {...field}
          className="min-h-16 font-mono"
          spellCheck={false}
          defaultValue={value == null ? "" : JSON.stringify(value, null, 2)}
          onChange={({ target: { value: text } }) => onChange(text.trim() ? parsedIfJson(text) : undefined)}
        />
      );
  }
}

type Inner = Omit<Props, "control">;

/** A stored value that is no longer offered stays visible, so that it is not changed unawares. */
function withStrays(options: Option[], values: unknown[]): Option[] {
  const strays = values.filter((value) => value != null && !options.some((option) => option.value === value));
  return [...options, ...strays.map((value) => ({ value, label: String(value) }))];
}

function Dropdown({ options, field, value, onChange }: Inner & { options: Option[] }): ReactNode {
  const t = useTranslations("valves");
  return (
    <Select
      {...field}
      value={String(value ?? "")}
      onChange={({ target }) =>
        onChange(options.find((option) => String(option.value) === target.value)?.value)
      }
    >
      {value == null && <option value="">{t("choose")}</option>}
      {options.map((option) => (
        <option key={String(option.value)} value={String(option.value)}>
          {option.label}
        </option>
      ))}
    </Select>
  );
}

function Choices({ options, field, value, onChange }: Inner & { options: Option[] }): ReactNode {
  const chosen: unknown[] = Array.isArray(value) ? value : [];
  const [all] = useState(() => withStrays(options, chosen));
  return (
    <fieldset
      aria-labelledby={`${field.id}-label`}
      aria-describedby={field["aria-describedby"]}
      className="flex flex-wrap gap-x-5 gap-y-2 py-1"
    >
      {all.map((option) => (
        <Checkbox
          key={String(option.value)}
          checked={chosen.includes(option.value)}
          onChange={({ target }) =>
            onChange(
              all
                .map((one) => one.value)
                .filter((one) => (one === option.value ? target.checked : chosen.includes(one))),
            )
          }
        >
          {option.label}
        </Checkbox>
      ))}
    </fieldset>
  );
}

/** A stored secret never reaches the browser: the field only knows that there is one. */
export function Secret({
  field,
  value,
  onChange,
}: Omit<Inner, "field"> & { field: ControlProps }): ReactNode {
  const t = useTranslations("valves");
  const [shown, setShown] = useState(false);
  const stored = value === MASK;
  return (
    <div className="flex gap-1">
      <Input
        {...field}
        type={shown ? "text" : "password"}
        autoComplete="new-password"
        spellCheck={false}
        placeholder={stored ? t("secretStored") : undefined}
        value={stored ? "" : String(value ?? "")}
        onChange={(event) => onChange(event.target.value)}
      />
      <IconButton
        label={t(shown ? "hide" : "show")}
        disabled={stored || !value}
        onClick={() => setShown(!shown)}
      >
        {shown ? <EyeOff /> : <Eye />}
      </IconButton>
    </div>
  );
}
