import clsx from "clsx";
import { ChevronDown, Search } from "lucide-react";
import { useTranslations } from "next-intl";
import { type ComponentProps, type ReactNode, useId } from "react";

// Phones zoom in on a field whose text is under 16 px.
const CONTROL =
  "w-full min-w-0 rounded-lg border border-control bg-surface px-3 text-base placeholder:text-muted-foreground focus-visible:-outline-offset-1 disabled:bg-muted disabled:text-muted-foreground aria-invalid:border-danger sm:text-sm";

export function Input({ className, ...props }: ComponentProps<"input">): ReactNode {
  return <input className={clsx(CONTROL, "h-9", className)} {...props} />;
}

export function TextArea({ className, ...props }: ComponentProps<"textarea">): ReactNode {
  return (
    <textarea
      className={clsx(CONTROL, "field-sizing-content block max-h-72 resize-none py-[7px]", className)}
      {...props}
    />
  );
}

export function Select({ className, ...props }: ComponentProps<"select">): ReactNode {
  return (
    <div className={clsx("relative", className)}>
      <select className={clsx(CONTROL, "h-9 appearance-none truncate pr-8")} {...props} />
      <ChevronDown className="pointer-events-none absolute top-2.5 right-2.5 size-4 text-muted-foreground" />
    </div>
  );
}

/** Whether one of the texts has what was typed into a `SearchInput`. */
export function matches(search: string, ...texts: string[]): boolean {
  return texts.join(" ").toLowerCase().includes(search.trim().toLowerCase());
}

export function SearchInput({ value, onChange }: { value: string; onChange(text: string): void }): ReactNode {
  const label = useTranslations("common")("search");
  return (
    <div className="relative">
      <Search className="pointer-events-none absolute top-2.5 left-3 size-4 text-muted-foreground" />
      <Input
        type="search"
        aria-label={label}
        placeholder={label}
        className="pl-9"
        value={value}
        onChange={({ target }) => onChange(target.value)}
      />
    </div>
  );
}

export function Checkbox({ children, className, ...props }: ComponentProps<"input">): ReactNode {
  return (
    <label
      className={clsx("flex min-w-0 items-center gap-2.5 has-disabled:text-muted-foreground", className)}
    >
      <input type="checkbox" className="size-4 shrink-0 accent-primary" {...props} />
      {children}
    </label>
  );
}

/** What ties a control to its label, hint and error. */
export interface ControlProps {
  id: string;
  "aria-describedby": string;
  "aria-invalid": boolean;
}

interface FieldProps {
  label: string;
  hint?: string;
  error?: string;
  /** Shown at the end of the label's line. */
  aside?: ReactNode;
  children(control: ControlProps): ReactNode;
}

export function Field({ label, hint, error, aside, children }: FieldProps): ReactNode {
  const id = useId();
  return (
    <div className="min-w-0 space-y-1.5">
      <div className="flex min-h-5 items-center justify-between gap-3">
        <label id={`${id}-label`} htmlFor={id} className="wrap-anywhere font-medium">
          {label}
        </label>
        {aside}
      </div>
      {children({ id, "aria-describedby": `${id}-about`, "aria-invalid": Boolean(error) })}
      <div id={`${id}-about`} className="wrap-anywhere space-y-1 text-xs empty:hidden">
        {error && (
          <p role="alert" className="font-medium text-danger">
            {error}
          </p>
        )}
        {hint && <p className="whitespace-pre-line text-muted-foreground">{hint}</p>}
      </div>
    </div>
  );
}

/** A labelled control's props. `onChange` gets the value, not the event. */
type Labelled<Tag extends "input" | "textarea" | "select", Value = string> = Pick<
  FieldProps,
  "label" | "hint" | "error"
> &
  Omit<ComponentProps<Tag>, "onChange" | "children"> & { onChange?(value: Value): void };

export function TextField({ label, hint, error, onChange, ...props }: Labelled<"input">): ReactNode {
  return (
    <Field {...{ label, hint, error }}>
      {(control) => <Input {...control} {...props} onChange={({ target }) => onChange?.(target.value)} />}
    </Field>
  );
}

export function TextAreaField({ label, hint, error, onChange, ...props }: Labelled<"textarea">): ReactNode {
  return (
    <Field {...{ label, hint, error }}>
      {(control) => <TextArea {...control} {...props} onChange={({ target }) => onChange?.(target.value)} />}
    </Field>
  );
}

export type Choice<Value extends string = string> = readonly [value: Value, text: string];

export function SelectField<Value extends string>({
  label,
  hint,
  error,
  choices,
  onChange,
  ...props
}: Labelled<"select", Value> & { choices: Choice<Value>[] }): ReactNode {
  return (
    <Field {...{ label, hint, error }}>
      {(control) => (
        <Select {...control} {...props} onChange={({ target }) => onChange?.(target.value as Value)}>
          {choices.map(([value, text]) => (
            <option key={value} value={value}>
              {text}
            </option>
          ))}
        </Select>
      )}
    </Field>
  );
}
