import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import { Checkbox, matches, SearchInput } from "./field";

/** A longer list gets a search field. */
const SHORT_LIST = 8;

interface Props<T> {
  options: T[];
  isChosen(option: T): boolean;
  onChange(option: T, chosen: boolean): void;
}

/** Checkboxes for people or groups. */
export function Picker<T extends { id: string; name: string; detail: string }>({
  options,
  isChosen,
  onChange,
}: Props<T>): ReactNode {
  const t = useTranslations("common");
  const [search, setSearch] = useState("");
  const found = options.filter(({ name, detail }) => matches(search, name, detail));
  return (
    <div className="space-y-2">
      {options.length > SHORT_LIST && <SearchInput value={search} onChange={setSearch} />}
      <div className="max-h-64 space-y-2 overflow-y-auto p-1">
        {!found.length && <p className="text-muted-foreground">{t("noMatch")}</p>}
        {found.map((option) => (
          <Checkbox
            key={option.id}
            checked={isChosen(option)}
            onChange={({ target }) => onChange(option, target.checked)}
          >
            <span className="truncate">
              {option.name} <span className="text-muted-foreground">{option.detail}</span>
            </span>
          </Checkbox>
        ))}
      </div>
    </div>
  );
}
