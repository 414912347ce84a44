import clsx from "clsx";
import { Settings, SlidersHorizontal, X } from "lucide-react";
import { useTranslations } from "next-intl";
import { Popover } from "radix-ui";
import { type ReactNode, useId, useRef } from "react";
import type { FilterSummary } from "@/lib/functions/present";
import { Badge } from "../ui/badge";
import { IconButton } from "../ui/button";
import { POPUP } from "../ui/menu";
import { FilterIcon } from "../ui/picture";
import { Switch } from "../ui/switch";
import { Tip } from "../ui/tip";
import type { Selection } from "./use-selection";

interface Props {
  selection: Selection;
  onOpenValves(filter: FilterSummary): void;
}

/** The Integrations menu, and a chip for each selected filter. */
export function FilterBar({ selection: { model, filterIds, setFilter }, onOpenValves }: Props): ReactNode {
  const t = useTranslations("filters");
  const gear = useRef<HTMLButtonElement>(null);
  const filters = model?.filters ?? [];

  function clickChip(filter: FilterSummary): void {
    if (filter.has_user_valves) onOpenValves(filter);
    else {
      setFilter(filter.id, false);
      gear.current?.focus();
    }
  }

  return (
    <>
      <Popover.Root>
        <Popover.Trigger asChild>
          <IconButton ref={gear} label={t("integrations")} className="rounded-full!">
            <Settings />
          </IconButton>
        </Popover.Trigger>
        <Popover.Portal>
          <Popover.Content
            aria-label={t("menuTitle")}
            side="top"
            align="start"
            sideOffset={8}
            collisionPadding={8}
            className={clsx(
              POPUP,
              "max-h-(--radix-popover-content-available-height) w-[min(25rem,calc(100vw-1rem))] overflow-y-auto p-1.5",
            )}
          >
            <h2 className="px-2 py-1.5 font-medium text-muted-foreground text-xs">{t("menuTitle")}</h2>
            {!filters.length && <p className="px-2 pb-2">{t("none")}</p>}
            {filters.map((filter) => (
              <Row
                key={filter.id}
                filter={filter}
                on={filterIds.includes(filter.id)}
                onChange={(on) => setFilter(filter.id, on)}
              />
            ))}
          </Popover.Content>
        </Popover.Portal>
      </Popover.Root>

      {filters
        .filter(({ id }) => filterIds.includes(id))
        .map((filter) => (
          <Tip key={filter.id} text={t(filter.has_user_valves ? "chipSettings" : "chipOff")}>
            <button
              type="button"
              aria-haspopup={filter.has_user_valves ? "dialog" : undefined}
              onClick={() => clickChip(filter)}
              className="flex h-8 max-w-full items-center gap-1.5 rounded-full bg-primary-soft px-3 font-medium text-[13px] text-primary hover:ring-1"
            >
              <FilterIcon src={filter.icon} className="size-3.5" />
              <span className="truncate">{filter.name}</span>
              {filter.has_user_valves ? (
                <SlidersHorizontal className="size-3 shrink-0" />
              ) : (
                <X className="size-3 shrink-0" />
              )}
            </button>
          </Tip>
        ))}
    </>
  );
}

function Row({
  filter,
  on,
  onChange,
}: {
  filter: FilterSummary;
  on: boolean;
  onChange(on: boolean): void;
}): ReactNode {
  const t = useTranslations("common");
  const id = useId();
  return (
    <label htmlFor={id} className="flex cursor-pointer items-center gap-3 rounded-lg p-2 hover:bg-sidebar">
      <FilterIcon src={filter.icon} className="size-5" />
      <span className="min-w-0 flex-1">
        <span className="block truncate font-medium">{filter.name}</span>
        <span id={`${id}-about`} className="wrap-anywhere line-clamp-2 text-muted-foreground text-xs">
          {filter.description}
        </span>
      </span>
      <Badge tone={on ? "primary" : "plain"}>{t(on ? "on" : "off")}</Badge>
      <Switch
        id={id}
        aria-label={filter.name}
        aria-describedby={`${id}-about`}
        checked={on}
        onCheckedChange={onChange}
      />
    </label>
  );
}
