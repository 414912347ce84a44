import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import type { Knowledge } from "@/lib/knowledge/records";
import { AccessField } from "../admin/access";
import { api } from "../api";
import { FormDialog } from "../ui/dialog";
import { TextField } from "../ui/field";
import { useAction } from "../use-action";

interface Props {
  collection?: Knowledge;
  onSaved(collection: Knowledge): unknown;
  onClose(): void;
}

export function KnowledgeDialog({ collection, onSaved, onClose }: Props): ReactNode {
  const t = useTranslations("knowledge");
  const common = useTranslations("common");
  const [grants, setGrants] = useState(collection?.access_grants ?? []);
  const action = useAction(async (form: FormData) => {
    const path = `/api/v1/knowledge/${collection ? `${collection.id}/update` : "create"}`;
    await onSaved(await api<Knowledge>(path, { ...Object.fromEntries(form), access_grants: grants }));
    onClose();
  });
  return (
    <FormDialog title={t(collection ? "edit" : "new")} action={action} shown={["name"]} onClose={onClose}>
      <TextField
        label={common("name")}
        name="name"
        defaultValue={collection?.name}
        error={action.fields.name}
      />
      <TextField label={common("description")} name="description" defaultValue={collection?.description} />
      <AccessField personal grants={grants} onChange={(next) => setGrants(next ?? [])} />
    </FormDialog>
  );
}
