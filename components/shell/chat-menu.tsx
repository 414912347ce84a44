import { Archive, ArchiveRestore, Braces, FileText, Pencil, Pin, PinOff, Trash2 } from "lucide-react";
import { useRouter } from "next/navigation";
import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import { type ChatState, type ChatSummary, isTemporary } from "@/lib/chats/events";
import { api, remove, saveFrom } from "../api";
import { ConfirmDialog, FormDialog } from "../ui/dialog";
import { TextField } from "../ui/field";
import { MenuItem, RowMenu } from "../ui/menu";
import { orToast, useAction } from "../use-action";
import { refreshChatList } from "./use-chat-list";

export function changeChat(id: string, fields: Partial<ChatState>): Promise<void> {
  return api(`/api/v1/chats/${id}`, fields).then(refreshChatList);
}

interface Props {
  chat: Omit<ChatSummary, "updated_at">;
  /** What the menu's button calls the chat, if not by its title. */
  name?: string;
}

export function ChatMenu({ chat: { id, title, pinned, archived }, name }: Props): ReactNode {
  const t = useTranslations("sidebar");
  const common = useTranslations("common");
  const router = useRouter();
  const [dialog, setDialog] = useState<"rename" | "delete">();
  const close = (): void => setDialog(undefined);
  const rename = useAction((form: FormData) => changeChat(id, Object.fromEntries(form)).then(close));
  const kept = !isTemporary(id);

  async function deleteChat(): Promise<void> {
    await remove(`/api/v1/chats/${id}`);
    if (location.pathname === `/c/${id}`) router.replace("/");
    refreshChatList();
  }

  return (
    <>
      <RowMenu name={name ?? title} small={!name}>
        {kept && (
          <>
            <MenuItem icon={<Pencil />} onSelect={() => setDialog("rename")}>
              {t("rename")}
            </MenuItem>
            <MenuItem
              icon={pinned ? <PinOff /> : <Pin />}
              onSelect={() => orToast(changeChat(id, { pinned: !pinned }))}
            >
              {t(pinned ? "unpin" : "pin")}
            </MenuItem>
            <MenuItem
              icon={archived ? <ArchiveRestore /> : <Archive />}
              onSelect={() => orToast(changeChat(id, { archived: !archived }))}
            >
              {t(archived ? "unarchive" : "archive")}
            </MenuItem>
          </>
        )}
        <MenuItem icon={<FileText />} onSelect={() => saveFrom(`/api/v1/chats/${id}/export?format=markdown`)}>
          {t("exportMarkdown")}
        </MenuItem>
        <MenuItem icon={<Braces />} onSelect={() => saveFrom(`/api/v1/chats/${id}/export`)}>
          {t("exportJson")}
        </MenuItem>
        <MenuItem icon={<Trash2 />} danger onSelect={() => setDialog("delete")}>
          {common("delete")}
        </MenuItem>
      </RowMenu>
      {dialog === "rename" && (
        <FormDialog title={t("rename")} action={rename} shown={["title"]} onClose={close}>
          <TextField label={t("chatTitle")} name="title" defaultValue={title} error={rename.fields.title} />
        </FormDialog>
      )}
      {dialog === "delete" && (
        <ConfirmDialog
          title={t("deleteTitle")}
          description={t("deleteText", { title })}
          verb={common("delete")}
          onConfirm={deleteChat}
          onClose={close}
        />
      )}
    </>
  );
}
