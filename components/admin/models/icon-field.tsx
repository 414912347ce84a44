import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { toast } from "sonner";
import { Button } from "../../ui/button";
import { Field, Input } from "../../ui/field";
import { ModelIcon } from "../../ui/picture";
import { useFilePicker } from "../../use-file-picker";

/** Icons travel in every list of models, so a picture is cut down to this many pixels a side. */
const SIDE = 128;

async function toDataUrl(file: File): Promise<string> {
  const image = Object.assign(new Image(), { src: URL.createObjectURL(file) });
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const canvas = Object.assign(document.createElement("canvas"), { width: SIDE, height: SIDE });
  const scale = SIDE / Math.min(image.width, image.height);
  const [width, height] = [image.width * scale, image.height * scale];
  canvas.getContext("2d")?.drawImage(image, (SIDE - width) / 2, (SIDE - height) / 2, width, height);
  return canvas.toDataURL("image/webp");
}

export function IconField({ value, onChange }: { value: string; onChange(url: string): void }): ReactNode {
  const t = useTranslations("models");
  const picker = useFilePicker({
    accept: "image/*",
    onFiles: ([file]) => toDataUrl(file).then(onChange, () => toast.error(t("notAnImage"))),
  });
  const uploaded = value.startsWith("data:");
  return (
    <Field label={t("icon")}>
      {(control) => (
        <div className="flex items-center gap-2">
          <ModelIcon src={value} className="size-9" />
          <Input
            {...control}
            placeholder={t(uploaded ? "iconUploaded" : "iconUrl")}
            value={uploaded ? "" : value}
            onChange={({ target }) => onChange(target.value)}
          />
          <Button onClick={() => (uploaded ? onChange("") : picker.open())}>
            {t(uploaded ? "removeIcon" : "upload")}
          </Button>
          {picker.input}
        </div>
      )}
    </Field>
  );
}
