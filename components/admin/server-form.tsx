// What the forms for a connection and for a tool server have in common.
import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import { Button } from "../ui/button";
import { DialogButtons } from "../ui/dialog";
import { Field } from "../ui/field";
import { FormError } from "../ui/form";
import { Notice } from "../ui/notice";
import { type Pair, Pairs } from "../ui/pairs";
import { type Action, useAction } from "../use-action";
import { Secret } from "../valves/control";

type Testable = Action<[FormData | "test"]> & { testing: boolean; verdict: string | undefined };

/** Submitting saves. `test` gives what to say of a server that works, which holds until `draft` changes. */
export function useTestable(
  draft: object,
  { test, save }: { test(): Promise<string>; save(): Promise<unknown> },
): Testable {
  const [testing, setTesting] = useState(false);
  const [verdict, setVerdict] = useState<{ of: object; text: string }>();
  const action = useAction(async (what: FormData | "test") => {
    setTesting(what === "test");
    setVerdict(undefined);
    if (what === "test") setVerdict({ of: draft, text: await test() });
    else await save();
  });
  return { ...action, testing, verdict: verdict?.of === draft ? verdict.text : undefined };
}

export function TestButtons({ action, shown }: { action: Testable; shown: string[] }): ReactNode {
  const t = useTranslations();
  const test = (
    <Button busy={action.pending && action.testing} onClick={() => action.run("test")}>
      {t("connections.test")}
    </Button>
  );
  const outcome = (
    <>
      {action.verdict && <Notice tone="success">{action.verdict}</Notice>}
      <FormError of={action} shown={shown} />
    </>
  );
  return (
    <DialogButtons above={outcome} start={test}>
      <Button type="submit" look="primary" busy={action.pending && !action.testing}>
        {t("common.save")}
      </Button>
    </DialogButtons>
  );
}

export function KeyField({
  value,
  error,
  onChange,
}: {
  value: string;
  error?: string;
  onChange(key: string): void;
}): ReactNode {
  const t = useTranslations("connections");
  return (
    <Field label={t("key")} error={error} hint={t("keyHint")}>
      {(field) => <Secret field={field} value={value} onChange={(key) => onChange(String(key))} />}
    </Field>
  );
}

export function HeadersField({
  pairs,
  onChange,
}: {
  pairs: Pair[];
  onChange(pairs: Pair[]): void;
}): ReactNode {
  const t = useTranslations("connections");
  return (
    <fieldset>
      <legend className="mb-1.5 font-medium">{t("headers")}</legend>
      <Pairs pairs={pairs} addLabel={t("addHeader")} onChange={onChange} />
    </fieldset>
  );
}

export function toHeaders(pairs: Pair[]): Record<string, string> {
  return Object.fromEntries(
    pairs.filter((pair) => pair.some(Boolean)).map(([name, value]) => [name.trim(), value]),
  );
}
