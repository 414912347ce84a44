import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import { toast } from "sonner";
import type { ImportFile } from "@/lib/core/import-file";
import { inUserLanguage } from "../server-text";
import { Button } from "../ui/button";
import { Dialog, DialogButtons } from "../ui/dialog";
import { Checkbox } from "../ui/field";
import { Form } from "../ui/form";
import { Notice } from "../ui/notice";
import { useAction } from "../use-action";

interface Entry<T> {
  key: number;
  item: T;
  chosen: boolean;
  error?: string;
}

interface Props<T> {
  title: string;
  description: string;
  file: ImportFile<T>;
  /** Shows an item before it is imported, and may let the admin change it. */
  preview(item: T, change: (item: T) => void): ReactNode;
  importOne(item: T): Promise<unknown>;
  onClose(): void;
}

/** Imports the ticked items one by one. Those that fail stay in the list, with the reason. */
export function ImportDialog<T extends { name: string }>({
  file,
  preview,
  importOne,
  ...dialog
}: Props<T>): ReactNode {
  const t = useTranslations("transfer");
  const [entries, setEntries] = useState<Entry<T>[]>(() =>
    file.items.map((item, key) => ({ key, item, chosen: true })),
  );
  const patch = (key: number, fields: Partial<Entry<T>>): void =>
    setEntries((all) => all.map((entry) => (entry.key === key ? { ...entry, ...fields } : entry)));
  const chosen = entries.filter((entry) => entry.chosen);

  const action = useAction(async () => {
    let count = 0;
    for (const { key, item } of chosen) {
      try {
        await importOne(item);
        count++;
        setEntries((all) => all.filter((entry) => entry.key !== key));
      } catch (error) {
        patch(key, { error: (error as Error).message });
      }
    }
    if (count) toast.success(t("imported", { count }));
    if (count === chosen.length) dialog.onClose();
  });

  return (
    <Dialog wide {...dialog}>
      <Form action={action}>
        {file.problems.map(({ name, message }, i) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: the list never changes
          <Notice key={i} tone="danger" title={t("leftOut", { name })}>
            {inUserLanguage(message)}
          </Notice>
        ))}
        {entries.map(({ key, item, chosen, error }) => (
          <div key={key} className="space-y-3 rounded-xl border p-3">
            <Checkbox
              className="wrap-anywhere font-medium"
              checked={chosen}
              onChange={({ target }) => patch(key, { chosen: target.checked })}
            >
              {item.name}
            </Checkbox>
            {error && <Notice tone="danger">{error}</Notice>}
            {preview(item, (changed) => patch(key, { item: changed }))}
          </div>
        ))}
        <DialogButtons>
          <Button type="submit" look="primary" busy={action.pending} disabled={!chosen.length}>
            {t("importCount", { count: chosen.length })}
          </Button>
        </DialogButtons>
      </Form>
    </Dialog>
  );
}
