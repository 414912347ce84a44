import { Pencil, Plus, Trash2, UsersRound } from "lucide-react";
import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import useSWR from "swr";
import type { Group } from "@/lib/auth/groups";
import type { User } from "@/lib/sdk/types";
import { api, remove } from "../../api";
import { Button } from "../../ui/button";
import { DeleteDialog, FormDialog } from "../../ui/dialog";
import { Empty } from "../../ui/empty";
import { TextField } from "../../ui/field";
import { Loaded } from "../../ui/loaded";
import { MenuItem, RowMenu } from "../../ui/menu";
import { Picker } from "../../ui/picker";
import { useAction } from "../../use-action";
import { Row, Rows } from "../page";

export function Groups({ users, onChange }: { users: User[]; onChange(): unknown }): ReactNode {
  const t = useTranslations();
  const list = useSWR<Group[]>("/api/v1/groups");
  const [editing, setEditing] = useState<Group | "new">();
  const [deleting, setDeleting] = useState<Group>();
  const refresh = (): Promise<unknown> => Promise.all([list.mutate(), onChange()]);

  const row = (group: Group): ReactNode => (
    <Row
      key={group.id}
      icon={<UsersRound />}
      name={group.name}
      detail={[t("groups.count", { count: group.user_ids.length }), group.description]
        .filter(Boolean)
        .join(" · ")}
    >
      <RowMenu name={group.name}>
        <MenuItem icon={<Pencil />} onSelect={() => setEditing(group)}>
          {t("common.edit")}
        </MenuItem>
        <MenuItem icon={<Trash2 />} danger onSelect={() => setDeleting(group)}>
          {t("common.delete")}
        </MenuItem>
      </RowMenu>
    </Row>
  );
  const add = (
    <Button onClick={() => setEditing("new")}>
      <Plus />
      {t("groups.new")}
    </Button>
  );

  return (
    <>
      <Loaded from={list}>
        {(groups) =>
          groups.length ? (
            <>
              <Rows>{groups.map(row)}</Rows>
              {add}
            </>
          ) : (
            <Empty icon={<UsersRound />} title={t("groups.none")} text={t("groups.text")}>
              {add}
            </Empty>
          )
        }
      </Loaded>
      {editing && (
        <GroupDialog
          group={editing === "new" ? undefined : editing}
          users={users}
          onSaved={refresh}
          onClose={() => setEditing(undefined)}
        />
      )}
      {deleting && (
        <DeleteDialog
          name={deleting.name}
          description={t("groups.deleteText")}
          onConfirm={() => remove(`/api/v1/groups/id/${deleting.id}/delete`).then(refresh)}
          onClose={() => setDeleting(undefined)}
        />
      )}
    </>
  );
}

interface DialogProps {
  group: Group | undefined;
  users: User[];
  onSaved(): Promise<unknown>;
  onClose(): void;
}

function GroupDialog({ group, users, onSaved, onClose }: DialogProps): ReactNode {
  const t = useTranslations();
  const [user_ids, setMembers] = useState(group?.user_ids ?? []);
  const action = useAction((form: FormData) =>
    api(`/api/v1/groups/${group ? `id/${group.id}/update` : "create"}`, {
      ...Object.fromEntries(form),
      user_ids,
    })
      .then(onSaved)
      .then(onClose),
  );
  return (
    <FormDialog title={group?.name ?? t("groups.new")} action={action} shown={["name"]} onClose={onClose}>
      <TextField label={t("common.name")} name="name" defaultValue={group?.name} error={action.fields.name} />
      <TextField label={t("common.description")} name="description" defaultValue={group?.description} />
      <fieldset>
        <legend className="mb-1.5 font-medium">{t("groups.members")}</legend>
        <Picker
          options={users.map(({ id, name, email }) => ({ id, name, detail: email }))}
          isChosen={({ id }) => user_ids.includes(id)}
          onChange={({ id }, chosen) =>
            setMembers(chosen ? [...user_ids, id] : user_ids.filter((other) => other !== id))
          }
        />
      </fieldset>
    </FormDialog>
  );
}
