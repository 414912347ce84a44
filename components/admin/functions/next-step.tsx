import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import type { FunctionDetails } from "@/lib/functions/present";
import { api, functionPath } from "../../api";
import { Button, LinkButton } from "../../ui/button";
import { Notice } from "../../ui/notice";
import { orToast } from "../../use-action";

/** Leads from a function's first save to its first turn. */
export function NextStep({
  fn,
  onChange,
}: {
  fn: FunctionDetails;
  onChange(fn: FunctionDetails): void;
}): ReactNode {
  const t = useTranslations("functions.next");
  const toggle = (route: string) => () =>
    orToast(api<FunctionDetails>(functionPath(fn.id, route), {}).then(onChange));
  const done = fn.type === "tool" || (fn.is_active && (fn.is_global || fn.type === "pipe"));
  const applied = fn.type !== "filter" ? fn.type : fn.toggle ? "offered" : "running";
  const step = done ? applied : fn.is_active ? "active" : "saved";
  const action = (
    <>
      {done ? (
        <LinkButton href="/" small look="primary">
          {t("try")}
        </LinkButton>
      ) : (
        <Button small look="primary" autoFocus onClick={toggle(fn.is_active ? "/toggle/global" : "/toggle")}>
          {t(fn.is_active ? "makeGlobal" : "activate")}
        </Button>
      )}
      {(step === "active" || step === "tool") && (
        <LinkButton href="/admin/models" small>
          {t("attach")}
        </LinkButton>
      )}
    </>
  );
  return (
    <Notice tone="success" action={action}>
      {t(step)}
    </Notice>
  );
}
