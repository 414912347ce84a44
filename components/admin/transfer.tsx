import { Upload } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import type { ImportFile } from "@/lib/core/import-file";
import { api, saveFrom } from "../api";
import { Button } from "../ui/button";
import { useFileDrop } from "../use-file-drop";

export function download(name: string, json: unknown): void {
  const href = URL.createObjectURL(new Blob([JSON.stringify(json, null, 2)], { type: "application/json" }));
  saveFrom(href, `${name}.json`);
  URL.revokeObjectURL(href);
}

interface Props<T> {
  /** The route that reads a file. */
  path: string;
  accept: string;
  onRead(file: ImportFile<T>): void;
}

/** Opens the file picker. Files that are dropped anywhere on the page go the same way. */
export function ImportButton<T>({ path, accept, onRead }: Props<T>): ReactNode {
  const t = useTranslations("transfer");
  const drop = useFileDrop({ accept, hint: t("drop"), onFiles: read });

  async function read(files: File[]): Promise<void> {
    const results = await Promise.all(
      files.map((file) =>
        api<ImportFile<T>>(`${path}?name=${encodeURIComponent(file.name)}`, file).catch(
          ({ message }: Error): ImportFile<T> => ({ items: [], problems: [{ name: file.name, message }] }),
        ),
      ),
    );
    if (results.length)
      onRead({
        items: results.flatMap(({ items }) => items),
        problems: results.flatMap(({ problems }) => problems),
      });
  }

  return (
    <>
      <Button onClick={drop.open}>
        <Upload />
        {t("import")}
      </Button>
      {drop.elements}
    </>
  );
}
