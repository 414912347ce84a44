import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { toast } from "sonner";
import type { ImportFile } from "@/lib/core/import-file";
import type { Imported, ImportedFunction } from "@/lib/functions/transfer";
import { ApiError, api } from "../../api";
import { inUserLanguage } from "../../server-text";
import { TextField } from "../../ui/field";
import { ImportDialog } from "../import-dialog";
import { CodeEditor } from "./code-editor";
import { useKind } from "./use-kind";

interface Props {
  file: ImportFile<ImportedFunction>;
  /** The ids that are in use. An import never overwrites: it would switch a running filter off. */
  taken: string[];
  onImported(): Promise<unknown>;
  onClose(): void;
}

export function ImportFunctions({ file, taken, onImported, onClose }: Props): ReactNode {
  const t = useTranslations("functions");
  const kind = useKind();
  const own = useTranslations(kind);

  async function importOne(item: ImportedFunction): Promise<void> {
    const { items, problems } = await api<ImportFile<Imported>>(`/api/v1/${kind}/import`, { [kind]: [item] });
    if (problems[0]) throw new ApiError(problems[0].message);
    if (items[0]?.warning)
      toast.warning(`${item.name}: ${inUserLanguage(items[0].warning)}`, {
        duration: Infinity,
        closeButton: true,
      });
    await onImported();
  }

  return (
    <ImportDialog
      title={own("importTitle")}
      description={t("importText")}
      file={file}
      importOne={importOne}
      onClose={onClose}
      preview={(item, change) => (
        <>
          <TextField
            label={t("id")}
            value={item.id}
            error={taken.includes(item.id.toLowerCase()) ? t("idTaken") : undefined}
            onChange={(id) => change({ ...item, id })}
          />
          <CodeEditor
            label={t("sourceOf", { name: item.name })}
            language={item.language ?? "python"}
            value={item.content}
            className="max-h-72"
          />
        </>
      )}
    />
  );
}
