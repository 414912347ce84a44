import { useLocale, useTranslations } from "next-intl";
import { type ReactNode, useRef, useState } from "react";
import useSWR from "swr";
import type { ApiKey } from "@/lib/auth/api-keys";
import { api, remove } from "../api";
import { Button } from "../ui/button";
import { CopyButton } from "../ui/copy-button";
import { Field, Input } from "../ui/field";
import { Form, FormError } from "../ui/form";
import { Loaded } from "../ui/loaded";
import { orToast, useAction } from "../use-action";

const PATH = "/api/v1/auths/api_keys";

export function ApiKeys(): ReactNode {
  const t = useTranslations("settings");
  const locale = useLocale();
  const list = useSWR<ApiKey[]>(PATH);
  const form = useRef<HTMLFormElement>(null);
  const [fresh, setFresh] = useState<{ id: string; api_key: string }>();
  const create = useAction(async (values: FormData) => {
    setFresh(await api(PATH, Object.fromEntries(values)));
    form.current?.reset();
    await list.mutate();
  });
  async function revoke(id: string): Promise<void> {
    await remove(`${PATH}/${id}`);
    if (id === fresh?.id) setFresh(undefined);
    await list.mutate();
  }

  const row = ({ id, name, hint, created_at }: ApiKey): ReactNode => (
    <li key={id} className="flex items-center gap-3 py-2">
      <div className="min-w-0 flex-1">
        <div className="truncate font-medium">{name || t("unnamedKey")}</div>
        <div className="text-muted-foreground text-xs">
          {hint} · {new Date(created_at * 1000).toLocaleDateString(locale, { dateStyle: "medium" })}
        </div>
      </div>
      <Button small onClick={() => orToast(revoke(id))}>
        {t("revokeKey")}
      </Button>
    </li>
  );

  return (
    <>
      <Form ref={form} action={create}>
        <Field
          label={t("keyName")}
          hint={t("keyHint", { url: `${location.origin}/v1` })}
          error={create.fields.name}
        >
          {(control) => (
            <div className="flex gap-2">
              <Input {...control} name="name" autoComplete="off" />
              <Button type="submit" busy={create.pending}>
                {t("createKey")}
              </Button>
            </div>
          )}
        </Field>
        <FormError of={create} shown={["name"]} />
      </Form>
      {fresh && (
        <Field label={t("newKey")} hint={t("keyShownOnce")}>
          {(control) => (
            <div className="flex gap-1">
              <Input {...control} readOnly className="font-mono" value={fresh.api_key} />
              <CopyButton text={fresh.api_key} />
            </div>
          )}
        </Field>
      )}
      <Loaded from={list}>
        {(keys) =>
          keys.length ? (
            <ul className="divide-y border-t">{keys.map(row)}</ul>
          ) : (
            <p className="text-muted-foreground">{t("noKey")}</p>
          )
        }
      </Loaded>
    </>
  );
}
