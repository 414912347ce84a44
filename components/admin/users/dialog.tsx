import { useTranslations } from "next-intl";
import type { ComponentProps, ReactNode } from "react";
import type { User } from "@/lib/sdk/types";
import { api } from "../../api";
import { FormDialog } from "../../ui/dialog";
import { Field, Select, TextField } from "../../ui/field";
import { useAction } from "../../use-action";

export type UserTask = { task: "add"; user?: undefined } | { task: "edit" | "resetPassword"; user: User };

export function UserDialog({
  task,
  user,
  onSaved,
  onClose,
}: UserTask & { onSaved(): Promise<unknown>; onClose(): void }): ReactNode {
  const t = useTranslations();
  const action = useAction((form: FormData) =>
    api(user ? `/api/v1/users/${user.id}/update` : "/api/v1/auths/add", Object.fromEntries(form))
      .then(onSaved)
      .then(onClose),
  );
  const { fields } = action;
  return (
    <FormDialog
      title={t(`users.${task}`)}
      description={task === "resetPassword" && t("users.resetText", { name: user.name })}
      action={action}
      shown={["name", "email", "password"]}
      onClose={onClose}
    >
      {task !== "resetPassword" && (
        <>
          <TextField
            label={t("account.name")}
            name="name"
            autoComplete="off"
            defaultValue={user?.name}
            error={fields.name}
          />
          <TextField
            label={t("account.email")}
            name="email"
            type="email"
            autoComplete="off"
            defaultValue={user?.email}
            error={fields.email}
          />
        </>
      )}
      {task !== "edit" && (
        <TextField
          label={t("account.password")}
          name="password"
          type="password"
          autoComplete="new-password"
          error={fields.password}
        />
      )}
      {task === "add" && (
        <Field label={t("users.role")}>
          {(control) => <RoleSelect {...control} name="role" defaultValue="user" />}
        </Field>
      )}
    </FormDialog>
  );
}

export function RoleSelect(props: ComponentProps<"select">): ReactNode {
  const t = useTranslations("users.roles");
  return (
    <Select {...props}>
      {(["admin", "user", "pending"] as const).map((role) => (
        <option key={role} value={role}>
          {t(role)}
        </option>
      ))}
    </Select>
  );
}
