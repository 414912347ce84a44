"use client";
import { signIn } from "next-auth/react";
import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import type { Refusal } from "@/lib/auth/single-sign-on";
import { api } from "../api";
import { Button } from "../ui/button";
import { TextField } from "../ui/field";
import { Form, FormError } from "../ui/form";
import { Notice } from "../ui/notice";
import { orToast, useAction } from "../use-action";
import { useQuery } from "../use-address";

const REFUSALS: Refusal[] = ["sso_no_admin", "sso_no_email", "sso_unverified", "sso_taken"];

interface Props {
  /** There is no account yet, and this form creates the admin's. */
  first: boolean;
  needsCode: boolean;
  /** The name of the single sign-on provider, if there is one. */
  provider: string | undefined;
}

export function SignIn({ first, needsCode, provider }: Props): ReactNode {
  const t = useTranslations("account");
  const [creating, setCreating] = useState(first);
  const action = useAction(async (form: FormData) => {
    const values = Object.fromEntries(form);
    if (creating) await api("/api/v1/auths/signup", values);
    else {
      const { error, code } = await signIn("credentials", { ...values, redirect: false });
      if (error)
        throw new Error(t(code === "throttled" || code === "wrong_credentials" ? code : "signInFailed"));
    }
    location.assign(first ? "/admin/connections" : "/");
  });
  const failure = useQuery().get("error");
  const mode = first ? "first" : creating ? "signUp" : "signIn";

  return (
    <Form action={action}>
      <div className="space-y-1">
        <h1 className="font-semibold text-lg">{t(`${mode}.title`)}</h1>
        <p className="text-muted-foreground">{t(`${mode}.text`)}</p>
      </div>
      {failure && <Notice tone="danger">{t(REFUSALS.find((one) => one === failure) ?? "sso_failed")}</Notice>}
      {provider && !first && (
        <>
          <Button className="w-full" onClick={() => orToast(signIn("oidc", { redirectTo: "/" }))}>
            {t("continueWith", { provider })}
          </Button>
          <p className="text-center text-muted-foreground text-xs">{t("or")}</p>
        </>
      )}
      {creating && <TextField label={t("name")} name="name" autoComplete="name" error={action.fields.name} />}
      <TextField
        label={t("email")}
        name="email"
        type="email"
        autoComplete="email"
        error={action.fields.email}
      />
      <TextField
        label={t("password")}
        name="password"
        type="password"
        autoComplete={creating ? "new-password" : "current-password"}
        error={action.fields.password}
      />
      {needsCode && (
        <TextField
          label={t("setupCode")}
          hint={t("setupCodeHint")}
          name="setup_code"
          error={action.fields.setup_code}
        />
      )}
      <FormError of={action} shown={["name", "email", "password", ...(needsCode ? ["setup_code"] : [])]} />
      <Button type="submit" look="primary" busy={action.pending} className="w-full">
        {t(`${mode}.submit`)}
      </Button>
      {!first && (
        <Button look="quiet" className="w-full" onClick={() => setCreating(!creating)}>
          {t(creating ? "haveAccount" : "needAccount")}
        </Button>
      )}
    </Form>
  );
}
