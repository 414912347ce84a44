import clsx from "clsx";
import { X } from "lucide-react";
import { useTranslations } from "next-intl";
import { Dialog as Primitive } from "radix-ui";
import { type ReactNode, useState } from "react";
import { type Action, useAction } from "../use-action";
import { Button, IconButton } from "./button";
import { Form, FormError } from "./form";

interface Props {
  title: string;
  description?: ReactNode;
  wide?: boolean;
  /** It may open while someone is typing, so no control gets the focus: their next key would answer it. */
  unasked?: boolean;
  onClose(): void;
  children?: ReactNode;
}

/** Open for as long as it is rendered. A click beside it does not close it, because that would lose input. */
export function Dialog({ title, description, wide, unasked, onClose, children }: Props): ReactNode {
  const t = useTranslations("common");
  const [opener] = useState(findOpener);
  return (
    <Primitive.Root open onOpenChange={onClose}>
      <Primitive.Portal>
        <Primitive.Overlay className="fixed inset-0 z-40 grid place-items-center bg-black/45 p-3">
          <Primitive.Content
            {...(!description && { "aria-describedby": undefined })}
            onInteractOutside={(event) => event.preventDefault()}
            onOpenAutoFocus={(event) => {
              if (!unasked) return;
              event.preventDefault();
              (event.target as HTMLElement).focus();
            }}
            onCloseAutoFocus={() => opener?.focus()}
            className={clsx(
              "relative flex max-h-[calc(100dvh-1.5rem)] w-full min-w-0 flex-col rounded-2xl border bg-surface shadow-xl outline-none",
              wide ? "max-w-3xl" : "max-w-lg",
            )}
          >
            <Primitive.Title className="wrap-anywhere pt-5 pr-14 pl-5 font-semibold text-base">
              {title}
            </Primitive.Title>
            <div className="space-y-4 overflow-y-auto px-5 pt-1 pb-5">
              <Primitive.Description asChild>
                <div className="wrap-anywhere whitespace-pre-wrap text-muted-foreground">{description}</div>
              </Primitive.Description>
              {children}
            </div>
            <IconButton label={t("close")} tip={null} className="absolute top-3.5 right-3" onClick={onClose}>
              <X />
            </IconButton>
          </Primitive.Content>
        </Primitive.Overlay>
      </Primitive.Portal>
    </Primitive.Root>
  );
}

/** Where the focus goes back to. A menu's item will be gone by then, so its menu's button stands in. */
function findOpener(): HTMLElement | null {
  const focused = document.activeElement as HTMLElement | null;
  const menuButton = focused?.closest("[role=menu]")?.getAttribute("aria-labelledby");
  return menuButton ? document.getElementById(menuButton) : focused;
}

/** A dialog's last row: Cancel and the given buttons. It stays in view while the rest scrolls. */
export function DialogButtons({
  above,
  start,
  children,
}: Partial<Record<"above" | "start" | "children", ReactNode>>): ReactNode {
  return (
    <div className="sticky -bottom-5 -mx-5 -mb-5 flex flex-wrap justify-end gap-2 rounded-b-2xl bg-surface px-5 pt-3 pb-5">
      <div className="mb-1 w-full min-w-0 empty:hidden">{above}</div>
      {start && <div className="mr-auto">{start}</div>}
      <Primitive.Close asChild>
        <Button>{useTranslations("common")("cancel")}</Button>
      </Primitive.Close>
      {children}
    </div>
  );
}

interface FormProps extends Props {
  action: Action<[FormData]>;
  /** The fields that show their own errors. */
  shown?: string[];
  /** What its button says, if not Save. */
  verb?: string;
  danger?: boolean;
}

export function FormDialog({ action, shown, verb, danger, children, ...dialog }: FormProps): ReactNode {
  const t = useTranslations("common");
  return (
    <Dialog {...dialog}>
      <Form action={action}>
        {children}
        <FormError of={action} shown={shown} />
        <DialogButtons>
          <Button type="submit" look={danger ? "danger" : "primary"} busy={action.pending}>
            {verb ?? t("save")}
          </Button>
        </DialogButtons>
      </Form>
    </Dialog>
  );
}

interface ConfirmProps extends Pick<Props, "title" | "description" | "onClose"> {
  verb: string;
  onConfirm(): Promise<unknown>;
}

export function ConfirmDialog({ onConfirm, ...dialog }: ConfirmProps): ReactNode {
  return <FormDialog danger action={useAction(() => onConfirm().then(dialog.onClose))} {...dialog} />;
}

export function DeleteDialog({
  name,
  ...dialog
}: Omit<ConfirmProps, "title" | "verb"> & { name: string }): ReactNode {
  const t = useTranslations("common");
  return <ConfirmDialog title={t("deleteTitle", { name })} verb={t("delete")} {...dialog} />;
}
