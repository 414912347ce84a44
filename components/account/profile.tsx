import { useRouter } from "next/navigation";
import { useTranslations } from "next-intl";
import { type ReactNode, useRef } from "react";
import { toast } from "sonner";
import useSWR from "swr";
import { api } from "../api";
import { useShell } from "../shell/context";
import { Button } from "../ui/button";
import { TextField } from "../ui/field";
import { Form, FormError } from "../ui/form";
import { Loaded } from "../ui/loaded";
import { useAction } from "../use-action";

export function Profile(): ReactNode {
  const t = useTranslations();
  const { user } = useShell();
  const router = useRouter();
  const session = useSWR<{ has_password: boolean }>("/api/v1/auths");
  const action = useAction(async (form: FormData) => {
    await api("/api/v1/auths/update/profile", Object.fromEntries(form));
    toast.success(t("common.saved"));
    router.refresh();
  });
  return (
    <>
      <Form action={action} className="space-y-3 border-b pb-4">
        <TextField
          label={t("account.name")}
          name="name"
          defaultValue={user.name}
          hint={user.email}
          error={action.fields.name}
        />
        <FormError of={action} shown={["name"]} />
        <Button type="submit" busy={action.pending}>
          {t("common.save")}
        </Button>
      </Form>
      <Loaded from={session}>
        {({ has_password }) =>
          has_password ? <Password /> : <p className="text-muted-foreground">{t("settings.noPassword")}</p>
        }
      </Loaded>
    </>
  );
}

function Password(): ReactNode {
  const t = useTranslations("settings");
  const form = useRef<HTMLFormElement>(null);
  const action = useAction(async (values: FormData) => {
    await api("/api/v1/auths/update/password", Object.fromEntries(values));
    form.current?.reset();
    toast.success(t("passwordChanged"));
  });
  const { password, new_password } = action.fields;
  return (
    <Form ref={form} action={action} className="space-y-3">
      <TextField
        label={t("currentPassword")}
        name="password"
        type="password"
        autoComplete="current-password"
        error={password}
      />
      <TextField
        label={t("newPassword")}
        name="new_password"
        type="password"
        autoComplete="new-password"
        error={new_password}
      />
      <FormError of={action} shown={["password", "new_password"]} />
      <Button type="submit" busy={action.pending}>
        {t("changePassword")}
      </Button>
    </Form>
  );
}
