import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import useSWR from "swr";
import { EVERYONE, type Grant, isOpenToAll } from "@/lib/models/access";
import type { User } from "@/lib/sdk/types";
import { Checkbox, Field, SearchInput, Select } from "../ui/field";
import { Loaded } from "../ui/loaded";

/** A longer list of people gets a search field. */
const SHORT_LIST = 8;

interface Props {
  /** Null leaves it to the models that a toolkit is attached to. */
  grants: Grant[] | null;
  attachable?: boolean;
  /** Admins have no access of their own. */
  personal?: boolean;
  onChange(grants: Grant[] | null): void;
}

export function AccessField({ grants: given, attachable, personal, onChange }: Props): ReactNode {
  const t = useTranslations("models");
  const common = useTranslations("common");
  const grants = given ?? [];
  const mode = !given ? "attached" : isOpenToAll(grants) ? "all" : "some";
  const list = useSWR<{ users: User[] }>(mode === "some" && "/api/v1/users");
  const [search, setSearch] = useState("");
  const names = (id: string) => (grant: Grant) =>
    grant.principal_type === "user" && grant.principal_id === id;

  function set(id: string, on: boolean): void {
    const others = grants.filter((grant) => !names(id)(grant));
    onChange(on ? [...others, { ...EVERYONE, principal_id: id }] : others);
  }

  function people({ users }: { users: User[] }): ReactNode {
    const candidates = users.filter(({ role }) => personal || role !== "admin");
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
    <div className="space-y-3">
      <Field label={t("whoMayUse")}>
        {(control) => (
          <Select
            {...control}
            value={mode}
            onChange={({ target }) =>
              target.value === "attached" ? onChange(null) : set("*", target.value === "all")
            }
          >
            {attachable && <option value="attached">{t("whereAttached")}</option>}
            <option value="all">{t("everyone")}</option>
            <option value="some">{t(personal ? "youAndChosen" : "chosenPeople")}</option>
          </Select>
        )}
      </Field>
      {mode === "some" && <Loaded from={list}>{people}</Loaded>}
    </div>
  );
}
