"use client";
import { KeyRound, Pencil, Plus, Trash2, UserRound } from "lucide-react";
import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import useSWR from "swr";
import type { User } from "@/lib/sdk/types";
import { api, remove } from "../../api";
import { useShell } from "../../shell/context";
import { Badge } from "../../ui/badge";
import { Button } from "../../ui/button";
import { DeleteDialog } from "../../ui/dialog";
import { matches, SearchInput } from "../../ui/field";
import { Loaded } from "../../ui/loaded";
import { MenuItem, RowMenu } from "../../ui/menu";
import { Tabs } from "../../ui/tabs";
import { orToast } from "../../use-action";
import { Page, Row, Rows } from "../page";
import { RoleSelect, UserDialog, type UserTask } from "./dialog";
import { Groups } from "./groups";

export function UserList(): ReactNode {
  const t = useTranslations();
  const self = useShell().user;
  const list = useSWR<{ users: User[] }>("/api/v1/users");
  const [search, setSearch] = useState("");
  const [dialog, setDialog] = useState<UserTask>();
  const [deleting, setDeleting] = useState<User>();
  const refresh = (): Promise<unknown> => list.mutate();
  const setRole = (id: string, role: string): void =>
    orToast(api(`/api/v1/users/${id}/update`, { role }).then(refresh));

  const row = (user: User): ReactNode => (
    <Row
      key={user.id}
      icon={<UserRound />}
      name={user.name}
      badges={[...(user.id === self.id ? [{ id: "", name: t("users.you") }] : []), ...user.groups].map(
        ({ id, name }) => <Badge key={id}>{name}</Badge>,
      )}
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
        <MenuItem icon={<Pencil />} onSelect={() => setDialog({ task: "edit", user })}>
          {t("common.edit")}
        </MenuItem>
        <MenuItem icon={<KeyRound />} onSelect={() => setDialog({ task: "resetPassword", user })}>
          {t("users.resetPassword")}
        </MenuItem>
        <MenuItem icon={<Trash2 />} danger onSelect={() => setDeleting(user)}>
          {t("common.delete")}
        </MenuItem>
      </RowMenu>
    </Row>
  );

  const people = (users: User[]): ReactNode => (
    <>
      <SearchInput value={search} onChange={setSearch} />
      <Rows>
        {users
          .filter(({ name, email }) => matches(search, name, email))
          .sort((a, b) => Number(b.role === "pending") - Number(a.role === "pending"))
          .map(row)}
      </Rows>
    </>
  );
  const add = (
    <Button look="primary" onClick={() => setDialog({ task: "add" })}>
      <Plus />
      {t("users.add")}
    </Button>
  );
  return (
    <Page title={t("users.title")} text={t("users.text")} buttons={add}>
      <Loaded from={list}>
        {({ users }) => (
          <Tabs
            tabs={{
              [t("users.people")]: people(users),
              [t("groups.title")]: <Groups users={users} onChange={refresh} />,
            }}
          />
        )}
      </Loaded>
      {dialog && <UserDialog {...dialog} onSaved={refresh} onClose={() => setDialog(undefined)} />}
      {deleting && (
        <DeleteDialog
          name={deleting.name}
          description={t("users.deleteText")}
          onConfirm={() => remove(`/api/v1/users/${deleting.id}`).then(refresh)}
          onClose={() => setDeleting(undefined)}
        />
      )}
    </Page>
  );
}
