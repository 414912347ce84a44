import { Plus, X } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Button, IconButton } from "./button";
import { Input } from "./field";

export type Pair = [name: string, value: string];

interface Props {
  pairs: Pair[];
  addLabel: string;
  onChange(pairs: Pair[]): void;
}

/** Rows of a name and a value. */
export function Pairs({ pairs, addLabel, onChange }: Props): ReactNode {
  const t = useTranslations("common");
  return (
    <div className="space-y-2">
      {pairs.map((pair, row) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a row has no identity but its place
        <div key={row} className="flex gap-2">
          {(["name", "value"] as const).map((column, i) => (
            <Input
              key={column}
              aria-label={`${t(column)} ${row + 1}`}
              placeholder={t(column)}
              className="font-mono"
              spellCheck={false}
              value={pair[i]}
              onChange={(event) => onChange(pairs.with(row, pair.with(i, event.target.value) as Pair))}
            />
          ))}
          <IconButton label={t("remove")} onClick={() => onChange(pairs.toSpliced(row, 1))}>
            <X />
          </IconButton>
        </div>
      ))}
      <Button small onClick={() => onChange([...pairs, ["", ""]])}>
        <Plus />
        {addLabel}
      </Button>
    </div>
  );
}
