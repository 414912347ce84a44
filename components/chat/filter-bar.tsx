import clsx from "clsx";
import { Settings, SlidersHorizontal, X } from "lucide-react";
import { useTranslations } from "next-intl";
import { Popover } from "radix-ui";
import { type ReactNode, useId, useRef } from "react";
import type { FilterSummary } from "@/lib/functions/present";
import { Badge } from "../ui/badge";
import { IconButton } from "../ui/button";
import { POPUP } from "../ui/menu";
import { FunctionIcon } from "../ui/picture";
import { Switch } from "../ui/switch";
import { Tip } from "../ui/tip";
import type { Selection, Switchable } from "./use-selection";

interface Props {
  selection: Selection;
  onOpenValves(filter: FilterSummary): void;
}

const KINDS: Switchable[] = ["filters", "tools"];

/** The Integrations menu, and a chip for each filter and toolkit that is selected. */
export function FilterBar({ selection: { model, chosen, setChosen }, onOpenValves }: Props): ReactNode {
  const t = useTranslations("filters");
  const gear = useRef<HTMLButtonElement>(null);
  const offered = (kind: Switchable): FilterSummary[] => model?.[kind] ?? [];
  const kinds = KINDS.filter((kind) => offered(kind).length);

  function chip(kind: Switchable, item: FilterSummary): ReactNode {
    const Hint = item.has_user_valves ? SlidersHorizontal : X;
    return (
      <Tip key={item.id} text={t(item.has_user_valves ? "chipSettings" : "chipOff")}>
        <button
          type="button"
          aria-haspopup={item.has_user_valves ? "dialog" : undefined}
          onClick={() => {
            if (item.has_user_valves) return onOpenValves(item);
            setChosen(kind, item.id, false);
            gear.current?.focus();
          }}
          className="flex h-8 max-w-full shrink-0 items-center gap-1.5 rounded-full bg-primary-soft px-3 font-medium text-[13px] text-primary -outline-offset-2 ring-inset hover:ring-1"
        >
          <FunctionIcon src={item.icon} type={kind === "tools" ? "tool" : "filter"} className="size-3.5" />
          <span className="truncate">{item.name}</span>
          <Hint className="size-3 shrink-0" />
        </button>
      </Tip>
    );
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
            {!kinds.length && <p className="p-2">{t("none")}</p>}
            {kinds.map((kind) => (
              <div key={kind}>
                <h2 className="px-2 py-1.5 font-medium text-muted-foreground text-xs">
                  {t(`kinds.${kind}`)}
                </h2>
                {offered(kind).map((item) => (
                  <Row
                    key={item.id}
                    kind={kind}
                    item={item}
                    on={chosen[kind].includes(item.id)}
                    onChange={(on) => setChosen(kind, item.id, on)}
                  />
                ))}
              </div>
            ))}
          </Popover.Content>
        </Popover.Portal>
      </Popover.Root>
      <div className="flex min-h-9 min-w-0 flex-1 items-center gap-1.5 overflow-x-auto sm:flex-wrap">
        {kinds.flatMap((kind) =>
          offered(kind).map((item) => chosen[kind].includes(item.id) && chip(kind, item)),
        )}
      </div>
    </>
  );
}

interface RowProps {
  kind: Switchable;
  item: FilterSummary;
  on: boolean;
  onChange(on: boolean): void;
}

function Row({ kind, item, on, onChange }: RowProps): ReactNode {
  const t = useTranslations("common");
  const id = useId();
  return (
    <label htmlFor={id} className="flex cursor-pointer items-center gap-3 rounded-lg p-2 hover:bg-sidebar">
      <FunctionIcon src={item.icon} type={kind === "tools" ? "tool" : "filter"} className="size-5" />
      <span className="min-w-0 flex-1">
        <span className="block truncate font-medium">{item.name}</span>
        <span id={`${id}-about`} className="wrap-anywhere line-clamp-2 text-muted-foreground text-xs">
          {item.description}
        </span>
      </span>
      <Badge tone={on ? "primary" : "plain"}>{t(on ? "on" : "off")}</Badge>
      <Switch
        id={id}
        aria-label={item.name}
        aria-describedby={`${id}-about`}
        checked={on}
        onCheckedChange={onChange}
      />
    </label>
  );
}
