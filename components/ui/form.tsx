import { type ReactNode, type Ref, useEffect, useState } from "react";
import type { Action } from "../use-action";
import { Notice } from "./notice";

interface Props {
  action: Pick<Action<[FormData]>, "run">;
  className?: string;
  ref?: Ref<HTMLFormElement>;
  children: ReactNode;
}

/** The server checks the values, so that each rule is written once. */
export function Form({ action, className = "space-y-4", ref, children }: Props): ReactNode {
  const [submitted, setSubmitted] = useState<{ form: HTMLFormElement }>();
  // As an effect, it comes after the errors have been drawn.
  useEffect(() => submitted?.form.querySelector<HTMLElement>("[aria-invalid=true]")?.focus(), [submitted]);
  return (
    <form
      ref={ref}
      noValidate
      method="post"
      className={className}
      onSubmit={async (event) => {
        event.preventDefault();
        // React passes a dialog's submit on to a form that the dialog was opened from.
        event.stopPropagation();
        const form = event.currentTarget;
        await action.run(new FormData(form));
        setSubmitted({ form });
      }}
    >
      {children}
    </form>
  );
}

/** An action's error, unless each field that it names is among those that show their own. */
export function FormError({ of, shown = [] }: { of: Omit<Action<[]>, "run">; shown?: string[] }): ReactNode {
  const named = Object.keys(of.fields);
  if (!of.error || (named.length && named.every((name) => shown.includes(name)))) return null;
  return <Notice tone="danger">{of.error.message}</Notice>;
}
