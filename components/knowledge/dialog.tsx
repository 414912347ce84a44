import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import type { Knowledge } from "@/lib/knowledge/records";
import { EVERYONE, isOpenToAll } from "@/lib/models/access";
import { AccessField } from "../admin/access";
import { api } from "../api";
import { useShell } from "../shell/context";
import { Button } from "../ui/button";
import { Dialog, DialogButtons } from "../ui/dialog";
import { Checkbox, TextField } from "../ui/field";
import { Form, FormError } from "../ui/form";
import { useAction } from "../use-action";

interface Props {
  collection?: Knowledge;
  onSaved(collection: Knowledge): unknown;
  onClose(): void;
}

export function KnowledgeDialog({ collection, onSaved, onClose }: Props): ReactNode {
  const t = useTranslations("knowledge");
  const common = useTranslations("common");
  const admin = useShell().user.role === "admin";
  const [grants, setGrants] = useState(collection?.access_grants ?? []);
  const action = useAction(async (form: FormData) => {
    const path = `/api/v1/knowledge/${collection ? `${collection.id}/update` : "create"}`;
    await onSaved(await api<Knowledge>(path, { ...Object.fromEntries(form), access_grants: grants }));
    onClose();
  });
  const named = grants.filter(({ principal_id }) => principal_id !== "*");
  return (
    <Dialog title={t(collection ? "edit" : "new")} onClose={onClose}>
      <Form action={action}>
        <TextField
          label={common("name")}
          name="name"
          defaultValue={collection?.name}
          error={action.fields.name}
        />
        <TextField label={common("description")} name="description" defaultValue={collection?.description} />
        {/* Only admins can list people. */}
        {admin ? (
          <AccessField personal grants={grants} onChange={(next) => setGrants(next ?? [])} />
        ) : (
          <Checkbox
            checked={isOpenToAll(grants)}
            onChange={({ target }) => setGrants(target.checked ? [...named, EVERYONE] : named)}
          >
            {t("shareWithAll")}
          </Checkbox>
        )}
        <FormError of={action} shown={["name"]} />
        <DialogButtons>
          <Button type="submit" look="primary" busy={action.pending}>
            {common("save")}
          </Button>
        </DialogButtons>
      </Form>
    </Dialog>
  );
}
