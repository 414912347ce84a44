import { Upload } from "lucide-react";
import { useTranslations } from "next-intl";
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from "react";
import type { ImportFile } from "@/lib/core/import-file";
import { api } from "../api";
import { Button } from "../ui/button";

export function download(name: string, json: unknown): void {
  const href = URL.createObjectURL(new Blob([JSON.stringify(json, null, 2)], { type: "application/json" }));
  Object.assign(document.createElement("a"), { href, download: `${name}.json` }).click();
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
  const picker = useRef<HTMLInputElement>(null);
  const [dragging, setDragging] = useState(false);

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

  const onDrag = useEffectEvent((event: DragEvent) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    setDragging(event.type === "dragover" || (event.type === "dragleave" && event.relatedTarget !== null));
    if (event.type === "drop") void read([...event.dataTransfer.files]);
  });
  useEffect(() => {
    const listening = new AbortController();
    for (const type of ["dragover", "dragleave", "drop"] as const) {
      addEventListener(type, (event) => onDrag(event), { signal: listening.signal });
    }
    return () => listening.abort();
  }, []);

  return (
    <>
      <Button onClick={() => picker.current?.click()}>
        <Upload />
        {t("import")}
      </Button>
      <input
        ref={picker}
        type="file"
        hidden
        multiple
        accept={accept}
        onChange={({ target }) => {
          void read([...(target.files ?? [])]);
          target.value = "";
        }}
      />
      {dragging && (
        <div className="pointer-events-none fixed inset-3 z-50 grid place-items-center rounded-2xl border-2 border-primary border-dashed bg-background/90 font-medium text-lg text-primary">
          {t("drop")}
        </div>
      )}
    </>
  );
}
