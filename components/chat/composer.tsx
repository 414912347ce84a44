import { ArrowUp, Square } from "lucide-react";
import { useTranslations } from "next-intl";
import { type KeyboardEvent, type ReactNode, useEffect, useEffectEvent, useRef, useState } from "react";
import { toast } from "sonner";
import { isComposing, sendsMessage, useShortcut } from "../keys";
import { IconButton } from "../ui/button";
import { readSessionValue, setSessionValue, useSessionValue } from "../use-session-value";
import { useAttachments } from "./use-attachments";

const WAIT_MS = 3000;

interface Props {
  draftKey: string;
  temporary: boolean;
  /** There is a model to send to. */
  ready: boolean;
  replying: boolean;
  onSend(text: string, attachments: string[]): Promise<void>;
  onStop(): void;
  children: ReactNode;
}

export function Composer({
  draftKey,
  temporary,
  ready,
  replying,
  onSend,
  onStop,
  children,
}: Props): ReactNode {
  const t = useTranslations("chat");
  const field = useRef<HTMLTextAreaElement>(null);
  const text = useSessionValue<string>(draftKey) ?? "";
  const attachments = useAttachments(draftKey, text, temporary);
  const [sending, setSending] = useState(false);
  /** The key of a draft that was sent before the list of models arrived, and waits for it. */
  const [waiting, setWaiting] = useState<string>();

  useEffect(() => {
    if (draftKey && matchMedia("(pointer: fine)").matches) field.current?.focus();
  }, [draftKey]);

  const sendWaiting = useEffectEvent(send);
  useEffect(() => {
    if (!waiting) return;
    if (waiting === draftKey && !ready) {
      const timer = setTimeout(() => setWaiting(undefined), WAIT_MS);
      return () => clearTimeout(timer);
    }
    setWaiting(undefined);
    if (waiting === draftKey) void sendWaiting();
  }, [waiting, draftKey, ready]);

  async function send(): Promise<void> {
    const message = field.current?.value ?? "";
    if (sending || replying || (!message.trim() && !attachments.ids.length)) return;
    if (attachments.unsettled) return void toast.info(t("unsettled"));
    if (!ready) return setWaiting(draftKey);
    setSending(true);
    setSessionValue(draftKey, undefined);
    await onSend(message, attachments.ids).then(attachments.clear, (error: Error) => {
      toast.error(error.message);
      setSessionValue(draftKey, message + (readSessionValue<string>(draftKey) ?? ""));
    });
    setSending(false);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (isComposing(event)) return;
    if (attachments.onKeyDown(event)) return void event.preventDefault();
    if (event.key === "ArrowUp" && !text)
      [...document.querySelectorAll<HTMLElement>("[data-edit]")].at(-1)?.click();
    else if (sendsMessage(event)) void send();
    else return;
    event.preventDefault();
  }
  useShortcut("focus", () => field.current?.focus());

  return (
    <div className="relative rounded-2xl border border-control bg-surface shadow-sm has-[textarea:focus]:border-primary">
      {attachments.above}
      <textarea
        ref={field}
        aria-label={t("message")}
        placeholder={t("placeholder")}
        rows={1}
        value={text}
        onChange={(event) => setSessionValue(draftKey, event.target.value || undefined)}
        onKeyDown={onKeyDown}
        aria-activedescendant={attachments.activeOption}
        onPaste={(event) => {
          // A spreadsheet or a word processor puts a picture of the text beside the text.
          if (!event.clipboardData.files.length || event.clipboardData.types.includes("text/rtf")) return;
          event.preventDefault();
          attachments.add([...event.clipboardData.files]);
        }}
        className="field-sizing-content block max-h-[40dvh] min-h-12 w-full resize-none px-4 pt-3.5 pb-1 text-base outline-none placeholder:text-muted-foreground sm:text-[15px]"
      />
      <div className="flex items-end gap-2 p-2">
        <div className="flex min-w-0 flex-1 items-end gap-1">
          {attachments.button}
          {children}
        </div>
        <IconButton
          label={t(replying ? "stop" : "send")}
          tip={null}
          look="primary"
          className="rounded-full!"
          disabled={!replying && (!ready || (!text.trim() && !attachments.ids.length))}
          onClick={() => {
            if (replying) onStop();
            else void send();
            field.current?.focus();
          }}
        >
          {replying ? <Square className="size-3! fill-current" /> : <ArrowUp />}
        </IconButton>
      </div>
    </div>
  );
}
