import { useTranslations } from "next-intl";
import { useTheme } from "next-themes";
import { type ReactNode, useState } from "react";
import useSWR from "swr";
import { api, remove } from "../api";
import { Button } from "../ui/button";
import { CopyButton } from "../ui/copy-button";
import { Dialog } from "../ui/dialog";
import { Field, Input, Select } from "../ui/field";
import { orToast } from "../use-action";

const KEY_PATH = "/api/v1/auths/api_key";

export function Settings({ onClose }: { onClose(): void }): ReactNode {
  const t = useTranslations("settings");
  const { theme, setTheme } = useTheme();
  return (
    <Dialog title={t("title")} onClose={onClose}>
      <Field label={t("theme")}>
        {(control) => (
          <Select {...control} value={theme} onChange={(event) => setTheme(event.target.value)}>
            {(["system", "light", "dark"] as const).map((name) => (
              <option key={name} value={name}>
                {t(name)}
              </option>
            ))}
          </Select>
        )}
      </Field>
      <ApiKey />
    </Dialog>
  );
}

function ApiKey(): ReactNode {
  const t = useTranslations("settings");
  const { data, mutate } = useSWR<{ api_key: string | null }>(KEY_PATH);
  const [fresh, setFresh] = useState<string>();
  async function create(): Promise<void> {
    setFresh((await api<{ api_key: string }>(KEY_PATH, {})).api_key);
    await mutate();
  }
  async function revoke(): Promise<void> {
    await remove(KEY_PATH);
    setFresh(undefined);
    await mutate();
  }
  return (
    <div className="space-y-3">
      <Field
        label={t("apiKey")}
        hint={fresh ? t("keyShownOnce") : t("keyHint", { url: `${location.origin}/v1` })}
      >
        {(control) => (
          <div className="flex gap-1">
            <Input
              {...control}
              readOnly
              className="font-mono"
              placeholder={t("noKey")}
              value={fresh ?? data?.api_key ?? ""}
            />
            {fresh && <CopyButton text={fresh} />}
          </div>
        )}
      </Field>
      <div className="flex gap-2">
        <Button onClick={() => orToast(create())}>{t(data?.api_key ? "replaceKey" : "createKey")}</Button>
        {data?.api_key && <Button onClick={() => orToast(revoke())}>{t("revokeKey")}</Button>}
      </div>
    </div>
  );
}
