import { Check, Plus } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import useSWR from "swr";
import type { Bundled } from "@/lib/functions/bundled";
import { api } from "../../api";
import { Button } from "../../ui/button";
import { Dialog } from "../../ui/dialog";
import { Disclosure } from "../../ui/disclosure";
import { FormError } from "../../ui/form";
import { Loaded } from "../../ui/loaded";
import { useAction } from "../../use-action";
import { CodeEditor } from "./code-editor";
import { useKind } from "./use-kind";

interface Props {
  installed: string[];
  onInstalled(): Promise<unknown>;
  onClose(): void;
}

/** The functions that come with Sluice. */
export function Gallery({ installed, onInstalled, onClose }: Props): ReactNode {
  const kind = useKind();
  const own = useTranslations(kind);
  const list = useSWR<Bundled[]>(`/api/v1/${kind}/bundled`);
  return (
    <Dialog wide title={own("gallery")} description={own("galleryText")} onClose={onClose}>
      <Loaded from={list}>
        {(all) => (
          <ul className="divide-y">
            {all.map((one) => (
              <Entry
                key={one.id}
                bundled={one}
                installed={installed.includes(one.id)}
                onInstalled={onInstalled}
              />
            ))}
          </ul>
        )}
      </Loaded>
    </Dialog>
  );
}

function Entry({
  bundled,
  installed,
  onInstalled,
}: { bundled: Bundled; installed: boolean } & Pick<Props, "onInstalled">): ReactNode {
  const t = useTranslations("functions");
  const texts = useTranslations("bundled");
  const kind = useKind();
  // Their sources are in English.
  const [name = bundled.name, description = bundled.description] = (["name", "description"] as const).map(
    (part) => {
      const key = `${bundled.id}.${part}` as Parameters<typeof texts>[0];
      return texts.has(key) ? texts(key) : undefined;
    },
  );
  const install = useAction(() =>
    api(`/api/v1/${kind}/create`, { ...bundled, name, meta: { description } }).then(onInstalled),
  );
  return (
    <li className="space-y-1.5 py-3">
      <div className="flex items-start gap-3">
        <div className="min-w-0 flex-1">
          <div className="font-medium">{name}</div>
          <p className="text-[13px] text-muted-foreground">{description}</p>
        </div>
        <Button
          small
          aria-label={installed ? undefined : t("install", { name })}
          disabled={installed}
          busy={install.pending}
          onClick={() => install.run()}
        >
          {installed ? <Check /> : !install.pending && <Plus />}
          {t(installed ? "installed" : "installShort")}
        </Button>
      </div>
      <FormError of={install} />
      <Disclosure summary={t("source")}>
        <CodeEditor
          label={t("sourceOf", { name })}
          language="typescript"
          value={bundled.content}
          className="max-h-80"
        />
      </Disclosure>
    </li>
  );
}
