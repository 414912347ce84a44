import { Library, Paperclip } from "lucide-react";
import { useTranslations } from "next-intl";
import { type KeyboardEvent, type ReactNode, useId, useState } from "react";
import { toast } from "sonner";
import useSWR from "swr";
import type { Knowledge } from "@/lib/knowledge/records";
import { remove } from "../api";
import { FileChip } from "../files/file-chip";
import { useUploads } from "../files/use-uploads";
import { IconButton } from "../ui/button";
import { matches } from "../ui/field";
import { POPUP } from "../ui/menu";
import { orToast } from "../use-action";
import { useFileDrop } from "../use-file-drop";
import { readSessionValue, setSessionValue, useSessionValue } from "../use-session-value";

interface Attached {
  id: string;
  name: string;
  type: string;
}

interface Attachments {
  ids: string[];
  /** A file is on its way, or has failed and not been taken off. */
  unsettled: boolean;
  add(files: File[]): void;
  clear(): void;
  /** Tells whether the list of collections has used the key. */
  onKeyDown(event: KeyboardEvent): boolean;
  /** For the text box, while that list is open. */
  activeOption: string | undefined;
  above: ReactNode;
  button: ReactNode;
}

/** The files of a draft, and the collections that a `#` at the end of its text offers. */
export function useAttachments(draftKey: string, text: string, temporary: boolean): Attachments {
  const t = useTranslations("files");
  const key = `${draftKey}:files`;
  const attached = useSessionValue<Attached[]>(key) ?? [];
  const { uploads, upload } = useUploads(draftKey);
  const without = (id: string): Attached[] =>
    readSessionValue<Attached[]>(key)?.filter((one) => one.id !== id) ?? [];
  const attach = (one: Attached): void => setSessionValue(key, [...without(one.id), one]);
  const add = (files: File[]): void =>
    temporary
      ? void toast.info(t("notWhenTemporary"))
      : upload(files, ({ id, filename, meta }) =>
          attach({ id, name: filename, type: meta.content_type.split("/")[0] ?? "" }),
        );
  const drop = useFileDrop({ hint: t("drop"), onFiles: add });

  const listId = useId();
  const [cursor, setCursor] = useState({ text, at: 0, closed: false });
  const { at, closed } = cursor.text === text ? cursor : { at: 0, closed: false };
  const typed = closed ? undefined : /(?:^|\s)#([^\s#]*)$/.exec(text.slice(-100))?.[1];
  const { data } = useSWR<{ items: Knowledge[] }>(typed !== undefined && "/api/v1/knowledge");
  const options = data?.items.filter(({ name }) => matches(typed ?? "", name)).slice(0, 8) ?? [];

  function pick({ id, name }: Knowledge): void {
    attach({ id, name, type: "collection" });
    setSessionValue(draftKey, text.slice(0, text.lastIndexOf("#")) || undefined);
  }

  function takeOff({ id, type }: Attached): void {
    setSessionValue(key, without(id));
    if (type !== "collection") orToast(remove(`/api/v1/files/${id}`));
  }

  const above = (
    <>
      {options.length > 0 && (
        <div
          role="listbox"
          aria-label={t("collections")}
          className={`${POPUP} absolute inset-x-0 bottom-full mb-2 p-1`}
        >
          {options.map((option, i) => (
            <div
              key={option.id}
              id={`${listId}-${i}`}
              role="option"
              tabIndex={-1}
              aria-selected={i === at}
              onMouseDown={(event) => {
                event.preventDefault();
                pick(option);
              }}
              className="flex cursor-pointer items-center gap-2.5 rounded-lg px-2.5 py-2 hover:bg-muted aria-selected:bg-muted"
            >
              <Library className="size-4 shrink-0" />
              <span className="truncate font-medium">{option.name}</span>
              <span className="min-w-0 flex-1 truncate text-muted-foreground">{option.description}</span>
            </div>
          ))}
        </div>
      )}
      <ul
        aria-label={t("attachments")}
        className="flex max-h-40 flex-wrap items-start gap-1.5 overflow-y-auto px-3 pt-3 empty:hidden"
      >
        {attached.map((one) => (
          <FileChip key={one.id} name={one.name} type={one.type} onRemove={() => takeOff(one)} />
        ))}
        {uploads.map((one) => (
          <FileChip key={one.key} name={one.name} upload={one} onRemove={one.dismiss} />
        ))}
      </ul>
      {drop.elements}
    </>
  );

  return {
    ids: attached.map(({ id }) => id),
    unsettled: uploads.length > 0,
    add,
    clear: () => setSessionValue(key, undefined),
    onKeyDown({ key: pressed }) {
      const option = options[at];
      if (!option) return false;
      const step = { ArrowDown: 1, ArrowUp: -1, Escape: 0 }[pressed];
      if (step !== undefined)
        setCursor({ text, at: (at + step + options.length) % options.length, closed: !step });
      else if (pressed === "Enter" || pressed === "Tab") pick(option);
      else return false;
      return true;
    },
    activeOption: options.length ? `${listId}-${at}` : undefined,
    above,
    button: (
      <IconButton
        label={t("attach")}
        tip={t("attachTip")}
        className="rounded-full!"
        onClick={temporary ? () => add([]) : drop.open}
      >
        <Paperclip />
      </IconButton>
    ),
  };
}
