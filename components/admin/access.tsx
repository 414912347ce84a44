import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import useSWR from "swr";
import type { Directory } from "@/lib/auth/users";
import { EVERYONE, type Grant, isOpenToAll } from "@/lib/models/access";
import { useShell } from "../shell/context";
import { type Choice, SelectField } from "../ui/field";
import { Loaded } from "../ui/loaded";
import { Picker } from "../ui/picker";

interface Principal {
  type: Grant["principal_type"];
  id: string;
}

const ALL: Principal = { type: "user", id: "*" };

interface Props {
  /** Null leaves it to the models that a toolkit is attached to. */
  grants: Grant[] | null;
  /** Offers that choice. */
  attachable?: boolean;
  /** Admins have no access of their own. */
  personal?: boolean;
  onChange(grants: Grant[] | null): void;
}

export function AccessField({ grants: given, attachable, personal, onChange }: Props): ReactNode {
  const t = useTranslations("models");
  const self = useShell().user;
  const grants = given ?? [];
  const mode = !given ? "attached" : isOpenToAll(grants) ? "all" : "some";
  const list = useSWR<Directory>(mode === "some" && "/api/v1/users/directory");
  const names =
    ({ type, id }: Principal) =>
    (grant: Grant) =>
      grant.principal_type === type && grant.principal_id === id;

  function set(principal: Principal, on: boolean): void {
    const others = grants.filter((grant) => !names(principal)(grant));
    onChange(
      on ? [...others, { ...EVERYONE, principal_type: principal.type, principal_id: principal.id }] : others,
    );
  }

  function people({ users, groups }: Directory): ReactNode {
    const options = [
      ...groups.map((group) => ({ ...group, type: "group" as const, detail: t("group") })),
      ...users
        .filter(({ id, role }) => (personal ? id !== self.id : role !== "admin"))
        .map(({ id, name, email }) => ({ id, name, type: "user" as const, detail: email })),
    ];
    if (!options.length) return <p className="text-muted-foreground">{t("nobodyElse")}</p>;
    return (
      <Picker<(typeof options)[number]>
        options={options}
        isChosen={(option) => grants.some(names(option))}
        onChange={set}
      />
    );
  }

  const modes: Choice[] = [
    ["all", t("everyone")],
    ["some", t(personal ? "youAndChosen" : "chosenPeople")],
  ];
  if (attachable) modes.unshift(["attached", t("whereAttached")]);
  return (
    <div className="space-y-3">
      <SelectField
        label={t("whoMayUse")}
        choices={modes}
        value={mode}
        onChange={(chosen) => (chosen === "attached" ? onChange(null) : set(ALL, chosen === "all"))}
      />
      {mode === "some" && <Loaded from={list}>{people}</Loaded>}
    </div>
  );
}
