import clsx from "clsx";
import { CircleAlert, FileText, Image, Library, LoaderCircle, X } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { IconButton } from "../ui/button";
import type { Upload } from "./use-uploads";

interface Props {
  name: string;
  type?: string;
  upload?: Upload;
  onRemove(): void;
}

/** An attachment that is ready, or with `upload` one that is on its way or has failed. */
export function FileChip({ name, type, upload, onRemove }: Props): ReactNode {
  const t = useTranslations("files");
  const Icon = upload?.error
    ? CircleAlert
    : upload
      ? LoaderCircle
      : type === "collection"
        ? Library
        : type === "image"
          ? Image
          : FileText;
  return (
    <li
      className={clsx(
        "flex max-w-full items-center gap-2 rounded-xl py-1 pr-1 pl-2.5 text-[13px]",
        upload?.error ? "bg-danger-soft" : "bg-muted",
      )}
    >
      <Icon className={clsx("size-4 shrink-0", upload?.error ? "text-danger" : upload && "animate-spin")} />
      <div className="min-w-0">
        <div className="max-w-56 truncate font-medium">{name}</div>
        {upload && (
          <div role={upload.error ? "alert" : "status"} className="text-xs">
            {upload.error ??
              (upload.progress < 1 ? t("uploading", { progress: upload.progress }) : t("reading"))}
          </div>
        )}
      </div>
      <IconButton small label={t("remove", { name })} tip={null} onClick={onRemove}>
        <X />
      </IconButton>
    </li>
  );
}
