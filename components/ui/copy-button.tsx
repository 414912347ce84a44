import { Check, Copy } from "lucide-react";
import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import { toast } from "sonner";
import { IconButton } from "./button";

export function CopyButton({ text, small }: { text: string; small?: boolean }): ReactNode {
  const t = useTranslations("common");
  const [copied, setCopied] = useState(false);
  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      setCopied(true);
      setTimeout(() => setCopied(false), 1500);
    } catch {
      toast.error(t("copyFailed"));
    }
  }
  return (
    <IconButton label={t(copied ? "copied" : "copy")} small={small} onClick={copy}>
      {copied ? <Check /> : <Copy />}
    </IconButton>
  );
}
