"use client";
import { Plus, Trash2, UserRound } from "lucide-react";
import { useTranslations } from "next-intl";
import { type ComponentProps, type ReactNode, useState } from "react";
import useSWR from "swr";
import type { User } from "@/lib/sdk/types";
import { api, remove } from "../../api";
import { useShell } from "../../shell/context";
import { Badge } from "../../ui/badge";
import { Button } from "../../ui/button";
import { ConfirmDialog, Dialog, DialogButtons } from "../../ui/dialog";
import { Field, SearchInput, Select, TextField } from "../../ui/field";
import { Form, FormError } from "../../ui/form";
import { Loaded } from "../../ui/loaded";
import { MenuItem, RowMenu } from "../../ui/menu";
import { orToast, useAction } from "../../use-action";
import { Page, Row, Rows } from "../page";

export function UserList(): ReactNode {
  const t = useTranslations();
  const self = useShell().user;
  const list = useSWR<{ users: User[] }>("/api/v1/users");
  const [search, setSearch] = useState("");
  const [adding, setAdding] = useState(false);
  const [deleting, setDeleting] = useState<User>();
  const refresh = (): Promise<unknown> => list.mutate();
  const setRole = (id: string, role: string): void =>
    orToast(api(`/api/v1/users/${id}/update`, { role }).then(refresh));

  const row = (user: User): ReactNode => (
    <Row
      key={user.id}
      icon={<UserRound />}
      name={user.name}
      badges={user.id === self.id && <Badge>{t("users.you")}</Badge>}
      detail={user.email}
    >
      <div className="flex flex-col gap-2 sm:flex-row">
        {user.role === "pending" && (
          <Button look="primary" onClick={() => setRole(user.id, "user")}>
            {t("users.approve")}
          </Button>
        )}
        <RoleSelect
          aria-label={t("users.roleOf", { name: user.name })}
          value={user.role}
          onChange={({ target }) => setRole(user.id, target.value)}
        />
      </div>
      <RowMenu name={user.name}>
        <MenuItem icon={<Trash2 />} danger onSelect={() => setDeleting(user)}>
          {t("common.delete")}
        </MenuItem>
      </RowMenu>
    </Row>
  );

  const add = (
    <Button look="primary" onClick={() => setAdding(true)}>
      <Plus />
      {t("users.add")}
    </Button>
  );
  return (
    <Page title={t("users.title")} text={t("users.text")} buttons={add}>
      <SearchInput label={t("common.search")} onChange={setSearch} />
      <Loaded from={list}>
        {({ users }) => (
          <Rows>
            {users.filter(({ name, email }) => `${name} ${email}`.toLowerCase().includes(search)).map(row)}
          </Rows>
        )}
      </Loaded>
      {adding && <AddUser onAdded={refresh} onClose={() => setAdding(false)} />}
      {deleting && (
        <ConfirmDialog
          title={t("common.deleteTitle", { name: deleting.name })}
          description={t("users.deleteText")}
          verb={t("common.delete")}
          onConfirm={() => remove(`/api/v1/users/${deleting.id}`).then(refresh)}
          onClose={() => setDeleting(undefined)}
        />
      )}
    </Page>
  );
}

function RoleSelect(props: ComponentProps<"select">): ReactNode {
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

function AddUser({ onAdded, onClose }: { onAdded(): Promise<unknown>; onClose(): void }): ReactNode {
  const t = useTranslations();
  const action = useAction((form: FormData) =>
    api("/api/v1/auths/add", Object.fromEntries(form)).then(onAdded).then(onClose),
  );
  const { fields } = action;
  return (
    <Dialog title={t("users.add")} onClose={onClose}>
      <Form action={action}>
        <TextField label={t("account.name")} name="name" autoComplete="off" error={fields.name} />
        <TextField
          label={t("account.email")}
          name="email"
          type="email"
          autoComplete="off"
          error={fields.email}
        />
        <TextField
          label={t("account.password")}
          name="password"
          type="password"
          autoComplete="new-password"
          error={fields.password}
        />
        <Field label={t("users.role")}>
          {(control) => <RoleSelect {...control} name="role" defaultValue="user" />}
        </Field>
        <FormError of={action} shown={["name", "email", "password"]} />
        <DialogButtons>
          <Button type="submit" look="primary" busy={action.pending}>
            {t("common.save")}
          </Button>
        </DialogButtons>
      </Form>
    </Dialog>
  );
}
