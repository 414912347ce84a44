import clsx from "clsx";
import { ChevronDown, Search } from "lucide-react";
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

export function SearchInput({ label, onChange }: { label: string; onChange(text: string): void }): ReactNode {
  return (
    <div className="relative">
      <Search className="pointer-events-none absolute top-2.5 left-3 size-4 text-muted-foreground" />
      <Input
        type="search"
        aria-label={label}
        placeholder={label}
        className="pl-9"
        onChange={(event) => onChange(event.target.value.trim().toLowerCase())}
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
  className?: string;
  children(control: ControlProps): ReactNode;
}

export function Field({ label, hint, error, aside, className, children }: FieldProps): ReactNode {
  const id = useId();
  return (
    <div className={clsx("min-w-0 space-y-1.5", className)}>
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

type TextFieldProps = Omit<FieldProps, "children"> &
  Omit<ComponentProps<"input">, "onChange"> & { onChange?(text: string): void };

export function TextField({
  label,
  hint,
  error,
  aside,
  className,
  onChange,
  ...input
}: TextFieldProps): ReactNode {
  return (
    <Field {...{ label, hint, error, aside, className }}>
      {(control) => <Input {...control} {...input} onChange={(event) => onChange?.(event.target.value)} />}
    </Field>
  );
}
