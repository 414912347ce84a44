import { Plus } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import useSWR from "swr";
import type { FunctionDetails } from "@/lib/functions/present";
import type { BundledToolkit } from "@/lib/tools/bundled";
import { api } from "../../api";
import { Button } from "../../ui/button";
import { Tip } from "../../ui/tip";
import { orToast } from "../../use-action";

/** A button for each toolkit that comes with Sluice and is not installed. */
export function Bundled(): ReactNode {
  const t = useTranslations("tools");
  const { data: bundled } = useSWR<BundledToolkit[]>("/api/v1/tools/bundled");
  const { data: installed, mutate } = useSWR<FunctionDetails[]>("/api/v1/tools/list");
  const offered = installed && bundled?.filter(({ id }) => !installed.some((fn) => fn.id === id));
  if (!offered?.length) return null;
  return (
    <div className="flex flex-wrap items-center gap-2">
      <span className="text-muted-foreground">{t("bundled")}</span>
      {offered.map((toolkit) => (
        <Tip key={toolkit.id} text={toolkit.description}>
          <Button small onClick={() => orToast(api("/api/v1/tools/create", toolkit).then(() => mutate()))}>
            <Plus />
            {toolkit.name}
          </Button>
        </Tip>
      ))}
    </div>
  );
}
