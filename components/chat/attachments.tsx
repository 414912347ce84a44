import { Image as ImageIcon, Library, Paperclip } from "lucide-react";
import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import type { Attachment } from "@/lib/chats/message";

export const PILL =
  "inline-flex h-7 max-w-full items-center gap-1.5 rounded-full border bg-surface px-2.5 align-middle text-xs hover:bg-muted [&>svg]:size-3.5 [&>svg]:shrink-0";

/** Loading a remote image tells its server what is in the address, so that waits for a click. */
export function ReplyImage({ src, alt }: { src?: string | Blob; alt?: string }): ReactNode {
  const t = useTranslations("chat");
  const [allowed, setAllowed] = useState<string>();
  if (typeof src !== "string" || !URL.canParse(src, location.href)) return alt;
  const { protocol, host } = new URL(src, location.href);
  const ownFile = /^\/api\/v1\/files\/[\w-]+\/content$/.test(src);
  if (protocol === "data:" || ownFile || allowed === src) {
    return (
      // biome-ignore lint/performance/noImgElement: the server must not fetch it, as next/image would
      <img
        src={src}
        alt={alt ?? ""}
        referrerPolicy="no-referrer"
        className="my-1 max-h-96 max-w-full rounded-xl border"
      />
    );
  }
  return (
    <button
      type="button"
      title={src}
      className={PILL}
      onClick={(event) => {
        // The image may be inside a link.
        event.preventDefault();
        setAllowed(src);
      }}
    >
      <ImageIcon />
      <span className="truncate">{t("loadImage", { host })}</span>
    </button>
  );
}

export function Attachments({ files }: { files: Attachment[] | undefined }): ReactNode {
  const t = useTranslations("chat");
  if (!files?.length) return null;
  return (
    <div className="flex flex-wrap items-start gap-2">
      {[...new Map(files.map((file) => [file.url || file.name, file]))].map(([key, { type, url, name }]) => {
        if (type.startsWith("image") && url) return <ReplyImage key={url} src={url} alt={name} />;
        const href = /^(https?:|data:|\/)/i.test(url) ? url : undefined;
        return (
          <a
            key={key}
            href={href}
            download={type === "collection" ? undefined : (name ?? true)}
            target="_blank"
            rel="noreferrer"
            className={PILL}
          >
            {type === "collection" ? <Library /> : <Paperclip />}
            <span className="truncate">
              {name || (/^https?:/.test(url) && url.split("/").at(-1)) || t("file")}
            </span>
          </a>
        );
      })}
    </div>
  );
}
