import { Pencil } from "lucide-react";
import { useTranslations } from "next-intl";
import { memo, type ReactNode, use, useState } from "react";
import { type ChatMessage, contentOf } from "@/lib/chats/message";
import { FileChip } from "../files/file-chip";
import { isComposing, sendsMessage } from "../keys";
import { Button, IconButton } from "../ui/button";
import { CopyButton } from "../ui/copy-button";
import { TextArea } from "../ui/field";
import { Form, FormError } from "../ui/form";
import { useAction } from "../use-action";
import { Actions } from "./actions";
import { Attachments } from "./attachments";
import { CONTROLS, Versions } from "./message-controls";

interface Props {
  message: ChatMessage;
  siblings: string[] | undefined;
}

export const UserMessage = memo(function UserMessage({ message, siblings }: Props): ReactNode {
  const [editing, setEditing] = useState(false);
  const text = contentOf(message);
  return (
    <article className="group flex flex-col items-end gap-1">
      {!editing && <Attachments files={message.files} />}
      {editing ? (
        <Editor message={message} onClose={() => setEditing(false)} />
      ) : (
        <>
          <div
            dir="auto"
            className="wrap-anywhere max-w-[85%] whitespace-pre-wrap rounded-2xl bg-muted px-4 py-2.5 empty:hidden"
          >
            {text}
          </div>
          <div className={`${CONTROLS} -mb-4`}>
            <div className="flex pointer-fine:opacity-0 focus-within:opacity-100 group-hover:opacity-100">
              <CopyButton text={text} small />
              <EditButton onClick={() => setEditing(true)} />
            </div>
            <Versions id={message.id} siblings={siblings} />
          </div>
        </>
      )}
    </article>
  );
});

function EditButton({ onClick }: { onClick(): void }): ReactNode {
  const t = useTranslations("common");
  return (
    <IconButton small label={t("edit")} disabled={!use(Actions)} data-edit onClick={onClick}>
      <Pencil />
    </IconButton>
  );
}

function focusAtEnd(field: HTMLTextAreaElement | null): void {
  field?.focus();
  field?.setSelectionRange(field.value.length, field.value.length);
}

function Editor({ message, onClose }: { message: ChatMessage; onClose(): void }): ReactNode {
  const t = useTranslations();
  const actions = use(Actions);
  const [content, setContent] = useState(contentOf(message));
  const [detach, setDetach] = useState<number[]>([]);
  const action = useAction(async () => actions?.send({ content, detach, replaces: message.id }));
  return (
    <Form action={action} className="w-full space-y-2">
      <ul aria-label={t("files.attachments")} className="flex flex-wrap gap-1.5 empty:hidden">
        {[...(message.files ?? []).entries()]
          .filter(([at]) => !detach.includes(at))
          .map(([at, { name, type }]) => (
            <FileChip
              key={at}
              name={name ?? t("chat.file")}
              type={type}
              onRemove={() => setDetach([...detach, at])}
            />
          ))}
      </ul>
      <TextArea
        ref={focusAtEnd}
        aria-label={t("chat.editedText")}
        value={content}
        onChange={({ target }) => setContent(target.value)}
        onKeyDown={(event) => {
          if (event.key === "Escape" && !isComposing(event)) onClose();
          else if (sendsMessage(event)) event.currentTarget.form?.requestSubmit();
          else return;
          event.preventDefault();
        }}
      />
      <FormError of={action} />
      <div className="flex justify-end gap-2 text-sm">
        <Button onClick={onClose}>{t("common.cancel")}</Button>
        <Button type="submit" look="primary" busy={action.pending} disabled={!actions}>
          {t("chat.sendEdit")}
        </Button>
      </div>
    </Form>
  );
}
