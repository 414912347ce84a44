import clsx from "clsx";
import { Command } from "cmdk";
import { Check, ChevronDown, Search } from "lucide-react";
import { useTranslations } from "next-intl";
import { Popover } from "radix-ui";
import { type ReactNode, useState } from "react";
import type { ModelEntry } from "@/lib/models/entry";
import { matches } from "../ui/field";
import { POPUP } from "../ui/menu";
import { ModelIcon } from "../ui/picture";

interface Props {
  models: ModelEntry[];
  value: ModelEntry | undefined;
  onChange(id: string): void;
}

export function ModelPicker({ models, value, onChange }: Props): ReactNode {
  const t = useTranslations("chat");
  const [open, setOpen] = useState(false);
  const [search, setSearch] = useState("");
  const words = search.split(/\s+/);
  const found = models.filter(({ id, name }) => words.every((word) => matches(word, name, id)));

  function show(next: boolean): void {
    setOpen(next);
    setSearch("");
  }

  return (
    <Popover.Root open={open} onOpenChange={show}>
      <Popover.Trigger
        role="combobox"
        aria-label={t("model")}
        onKeyDown={({ key }) => key === "ArrowDown" && show(true)}
        className="flex h-9 min-w-0 items-center gap-1.5 rounded-lg px-2.5 font-medium text-[15px] hover:bg-muted"
      >
        <span className="truncate">{value?.name ?? t("pickModel")}</span>
        <ChevronDown className="size-4 shrink-0 text-muted-foreground" />
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          aria-label={t("choices")}
          align="start"
          sideOffset={4}
          collisionPadding={8}
          className={clsx(POPUP, "w-[min(24rem,calc(100vw-1rem))]")}
        >
          <Command label={t("search")} shouldFilter={false} defaultValue={value?.id} loop>
            <div className="flex items-center gap-2 border-b px-3">
              <Search className="size-4 text-muted-foreground" />
              <Command.Input
                value={search}
                onValueChange={setSearch}
                placeholder={t("search")}
                className="h-11 min-w-0 flex-1 text-base outline-none placeholder:text-muted-foreground sm:text-sm"
              />
            </div>
            {!found.length && <p className="p-4 text-center text-muted-foreground">{t("noMatch")}</p>}
            <Command.List
              label={t("choices")}
              className="max-h-[min(22rem,60dvh)] scroll-py-1 overflow-y-auto p-1"
            >
              {found.map(({ id, name, info }) => (
                <Command.Item
                  key={id}
                  value={id}
                  onSelect={() => {
                    onChange(id);
                    show(false);
                  }}
                  className="flex cursor-pointer items-center gap-2.5 rounded-lg px-2 py-1.5 aria-selected:bg-muted"
                >
                  <ModelIcon src={info?.meta.profile_image_url} />
                  <div className="min-w-0 flex-1">
                    <div className="truncate">{name}</div>
                    <div aria-hidden className="truncate text-muted-foreground text-xs">
                      {info?.meta.description}
                    </div>
                  </div>
                  {id === value?.id && <Check className="size-4 text-primary" />}
                </Command.Item>
              ))}
            </Command.List>
          </Command>
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
