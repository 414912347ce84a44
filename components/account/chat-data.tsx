import { Download, Upload } from "lucide-react";
import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import { itemsIn, type Problem } from "@/lib/core/import-file";
import { isObject } from "@/lib/core/json";
import { decodeText } from "@/lib/core/text";
import { api, saveFrom } from "../api";
import { inUserLanguage } from "../server-text";
import { refreshChatList } from "../shell/use-chat-list";
import { Button } from "../ui/button";
import { Notice } from "../ui/notice";
import { useAction } from "../use-action";
import { useFilePicker } from "../use-file-picker";

/** An export can be far larger than one request may be, so it goes up in pieces. */
const BATCH = { chats: 200, characters: 2_000_000 };
const SHOWN_PROBLEMS = 20;

interface Outcome {
  count: number;
  problems: Problem[];
}

function* batchesOf(items: unknown[]): Generator<unknown[]> {
  let batch: unknown[] = [];
  let size = 0;
  for (const item of items) {
    const length = JSON.stringify(item).length;
    if (batch.length === BATCH.chats || (batch.length && size + length > BATCH.characters)) {
      yield batch;
      [batch, size] = [[], 0];
    }
    batch.push(item);
    size += length;
  }
  yield batch;
}

export function ChatData(): ReactNode {
  const t = useTranslations("settings");
  const transfer = useTranslations("transfer");
  const [outcome, setOutcome] = useState<Outcome>();

  const action = useAction(async (file: File) => {
    let total: Outcome = { count: 0, problems: [] };
    setOutcome(undefined);
    const items = itemsIn(decodeText(new Uint8Array(await file.arrayBuffer())), "chats", Infinity);
    for (const chats of batchesOf(items)) {
      const { count, problems } = await api<Outcome>("/api/v1/chats/import", { chats }).catch((error) => {
        if (error.status !== 413) throw error;
        // A proxy may allow less than Sluice does, and refuse a piece that has many chats.
        const names = chats.map((chat) => String((isObject(chat) && chat.title) || t("untitled")));
        return { count: 0, problems: names.map((name) => ({ name, message: error.message })) };
      });
      total = { count: total.count + count, problems: [...total.problems, ...problems] };
      setOutcome(total);
      refreshChatList();
    }
  });
  const picker = useFilePicker({ accept: ".json", onFiles: ([file]) => action.run(file) });

  return (
    <>
      <p className="text-muted-foreground">{t("chatsText")}</p>
      <div className="flex flex-wrap gap-2">
        <Button busy={action.pending} onClick={picker.open}>
          {!action.pending && <Upload />}
          {t("importChats")}
        </Button>
        <Button onClick={() => saveFrom("/api/v1/chats/all")}>
          <Download />
          {t("exportChats")}
        </Button>
      </div>
      {picker.input}
      {outcome && (
        <Notice tone={outcome.count ? "success" : "warning"}>
          {t("importedChats", { count: outcome.count, skipped: outcome.problems.length })}
        </Notice>
      )}
      {action.error && <Notice tone="danger">{action.error.message}</Notice>}
      {outcome?.problems.slice(0, SHOWN_PROBLEMS).map(({ name, message }, i) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: the list only grows
        <Notice key={i} tone="danger" title={transfer("leftOut", { name })}>
          {inUserLanguage(message)}
        </Notice>
      ))}
    </>
  );
}
