import { FileText, Pencil, Trash2, Upload } from "lucide-react";
import { useRouter } from "next/navigation";
import { useFormatter, useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import useSWR from "swr";
import type { FileRecord } from "@/lib/files/store";
import type { Knowledge } from "@/lib/knowledge/records";
import { Page, Row, Rows } from "../admin/page";
import { api, remove } from "../api";
import { FileChip } from "../files/file-chip";
import { useUploads } from "../files/use-uploads";
import { useShell } from "../shell/context";
import { Button, IconButton } from "../ui/button";
import { DeleteDialog } from "../ui/dialog";
import { Empty } from "../ui/empty";
import { Loaded } from "../ui/loaded";
import { MenuItem, RowMenu } from "../ui/menu";
import { useFileDrop } from "../use-file-drop";
import { KnowledgeDialog } from "./dialog";

export function Collection({ id }: { id: string }): ReactNode {
  const t = useTranslations("knowledge");
  const common = useTranslations("common");
  const format = useFormatter();
  const router = useRouter();
  const { user } = useShell();
  const path = `/api/v1/knowledge/${encodeURIComponent(id)}`;
  const loaded = useSWR<Knowledge & { files: FileRecord[] }>(path);
  const collection = loaded.data;
  const [open, setOpen] = useState<"edit" | "delete" | FileRecord>();
  const close = (): void => setOpen(undefined);
  const { uploads, upload } = useUploads();
  const drop = useFileDrop({
    hint: t("drop"),
    onFiles: (files) =>
      upload(files, (file) => api(`${path}/file/add`, { file_id: file.id }).then(() => loaded.mutate())),
  });

  /** The user's own file is deleted, because no page would show it any more. */
  const takeOut = (file: FileRecord): Promise<unknown> =>
    file.user_id === user.id
      ? remove(`/api/v1/files/${file.id}`)
      : api(`${path}/file/remove`, { file_id: file.id });

  async function deleteAll(): Promise<void> {
    for (const file of collection?.files ?? []) await takeOut(file);
    await remove(`${path}/delete`);
    router.push("/knowledge");
  }

  const row = (file: FileRecord): ReactNode => (
    <Row
      key={file.id}
      icon={<FileText />}
      name={<a href={`/api/v1/files/${file.id}/content`}>{file.filename}</a>}
      detail={format.number(Math.ceil(file.meta.size / 1000), { style: "unit", unit: "kilobyte" })}
    >
      {collection?.write_access && (
        <IconButton
          label={t("removeFile", { name: file.filename })}
          tip={common("remove")}
          onClick={() => setOpen(file)}
        >
          <Trash2 />
        </IconButton>
      )}
    </Row>
  );

  const buttons = collection?.write_access && (
    <>
      <Button look="primary" onClick={drop.open}>
        <Upload />
        {t("addFiles")}
      </Button>
      {drop.elements}
      {collection.user_id === user.id && (
        <RowMenu name={collection.name}>
          <MenuItem icon={<Pencil />} onSelect={() => setOpen("edit")}>
            {t("editAndShare")}
          </MenuItem>
          <MenuItem icon={<Trash2 />} danger onSelect={() => setOpen("delete")}>
            {common("delete")}
          </MenuItem>
        </RowMenu>
      )}
    </>
  );
  return (
    <Page title={collection?.name ?? t("title")} text={collection?.description} buttons={buttons}>
      <ul className="flex flex-wrap gap-1.5 empty:hidden">
        {uploads.map((one) => (
          <FileChip key={one.key} name={one.name} upload={one} onRemove={one.dismiss} />
        ))}
      </ul>
      <Loaded from={loaded}>
        {({ files }) =>
          files.length ? (
            <Rows>{files.map(row)}</Rows>
          ) : (
            <Empty icon={<FileText />} title={t("noFiles")} text={t("noFilesText")} />
          )
        }
      </Loaded>
      {open === "edit" && (
        <KnowledgeDialog collection={collection} onSaved={() => loaded.mutate()} onClose={close} />
      )}
      {open && open !== "edit" && (
        <DeleteDialog
          name={open === "delete" ? (collection?.name ?? "") : open.filename}
          description={t(open === "delete" ? "deleteText" : "removeText")}
          onConfirm={() => (open === "delete" ? deleteAll() : takeOut(open).then(() => loaded.mutate()))}
          onClose={close}
        />
      )}
    </Page>
  );
}
