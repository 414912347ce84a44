import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import useSWR from "swr";
import { EVERYONE, type Grant, isOpenToAll } from "@/lib/models/access";
import type { User } from "@/lib/sdk/types";
import { Checkbox, SearchInput, Select } from "../../ui/field";
import { Loaded } from "../../ui/loaded";
import { Section } from "../page";

/** A longer list of people gets a search field. */
const SHORT_LIST = 8;

export function Access({
  grants,
  onChange,
}: {
  grants: Grant[];
  onChange(grants: Grant[]): void;
}): ReactNode {
  const t = useTranslations("models");
  const common = useTranslations("common");
  const open = isOpenToAll(grants);
  const list = useSWR<{ users: User[] }>(!open && "/api/v1/users");
  const [search, setSearch] = useState("");
  const names = (id: string) => (grant: Grant) =>
    grant.principal_type === "user" && grant.principal_id === id;

  function set(id: string, on: boolean): void {
    const others = grants.filter((grant) => !names(id)(grant));
    onChange(on ? [...others, { ...EVERYONE, principal_id: id }] : others);
  }

  function people({ users }: { users: User[] }): ReactNode {
    const candidates = users.filter(({ role }) => role !== "admin");
    if (!candidates.length) return <p className="text-muted-foreground">{t("onlyAdmins")}</p>;
    return (
      <>
        {candidates.length > SHORT_LIST && <SearchInput label={common("search")} onChange={setSearch} />}
        <div className="max-h-64 space-y-2 overflow-y-auto p-1">
          {candidates
            .filter(({ name, email }) => `${name} ${email}`.toLowerCase().includes(search))
            .map(({ id, name, email }) => (
              <Checkbox
                key={id}
                checked={grants.some(names(id))}
                onChange={({ target }) => set(id, target.checked)}
              >
                <span className="truncate">
                  {name} <span className="text-muted-foreground">{email}</span>
                </span>
              </Checkbox>
            ))}
        </div>
      </>
    );
  }

  return (
    <Section title={t("access")}>
      <Select
        aria-label={t("whoMayUse")}
        value={open ? "all" : "some"}
        onChange={({ target }) => set("*", target.value === "all")}
      >
        <option value="all">{t("everyone")}</option>
        <option value="some">{t("chosenPeople")}</option>
      </Select>
      {!open && <Loaded from={list}>{people}</Loaded>}
    </Section>
  );
}
