import { ChevronRight, SlidersHorizontal } from "lucide-react";
import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import type { FilterSummary } from "@/lib/functions/present";
import type { ModelEntry } from "@/lib/models/entry";
import { Badge } from "../ui/badge";
import { IconButton } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { FilterIcon } from "../ui/picture";

interface Props {
  model: ModelEntry | undefined;
  onOpenValves(filter: FilterSummary): void;
}

/** The way to the user valves of every filter on this model, those that have no chip among them. */
export function ChatSettings({ model, onOpenValves }: Props): ReactNode {
  const t = useTranslations("filters");
  const [open, setOpen] = useState(false);
  const alwaysOn = model?.always_on_filters ?? [];
  const filters = [...alwaysOn, ...(model?.filters ?? []), ...(model?.tools ?? [])].filter(
    (filter) => filter.has_user_valves,
  );
  return (
    <>
      <IconButton label={t("chatSettings")} onClick={() => setOpen(true)}>
        <SlidersHorizontal />
      </IconButton>
      {open && (
        <Dialog
          title={t("chatSettings")}
          description={t(filters.length ? "yourValves" : "noValves")}
          onClose={() => setOpen(false)}
        >
          <div className="-mx-2">
            {filters.map((filter) => (
              <button
                key={filter.id}
                type="button"
                onClick={() => onOpenValves(filter)}
                className="flex w-full items-center gap-3 rounded-lg p-2 text-left hover:bg-muted"
              >
                <FilterIcon src={filter.icon} tool={model?.tools?.includes(filter)} className="size-5" />
                <span className="min-w-0 flex-1">
                  <span className="block truncate font-medium">{filter.name}</span>
                  <span className="block truncate text-muted-foreground text-xs">{filter.description}</span>
                </span>
                {alwaysOn.includes(filter) && <Badge>{t("alwaysOn")}</Badge>}
                <ChevronRight className="size-4 text-muted-foreground" />
              </button>
            ))}
          </div>
        </Dialog>
      )}
    </>
  );
}
