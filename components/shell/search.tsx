import { Command } from "cmdk";
import { useRouter } from "next/navigation";
import { useLocale, useTranslations } from "next-intl";
import { type ReactNode, useEffect, useState } from "react";
import useSWR from "swr";
import type { Found } from "@/lib/chats/search";
import { Badge } from "../ui/badge";
import { Dialog } from "../ui/dialog";
import { Input } from "../ui/field";
import { Loaded } from "../ui/loaded";

const PAUSE_MS = 120;

export default function Search({ onClose }: { onClose(): void }): ReactNode {
  const t = useTranslations("sidebar");
  const locale = useLocale();
  const router = useRouter();
  const [typed, setTyped] = useState("");
  const [text, setText] = useState("");
  useEffect(() => {
    const timer = setTimeout(() => setText(typed.trim()), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  const results = useSWR<Found[]>(
    text ? `/api/v1/chats/search?${new URLSearchParams({ text })}` : "/api/v1/chats",
    {
      keepPreviousData: true,
    },
  );
  const [cursor, setCursor] = useState("");
  const chats = results.data ?? [];

  const item = ({ id, title, excerpt, archived, updated_at }: Found): ReactNode => (
    <Command.Item
      key={id}
      value={id}
      onSelect={() => {
        router.push(`/c/${id}`);
        onClose();
      }}
      className="cursor-pointer rounded-lg px-2.5 py-2 aria-selected:bg-muted"
    >
      <div className="flex items-center gap-2">
        <span className="min-w-0 flex-1 truncate font-medium">{title}</span>
        {archived && <Badge>{t("archivedMark")}</Badge>}
        <span className="text-muted-foreground text-xs">
          {new Date(updated_at * 1000).toLocaleDateString(locale, { dateStyle: "medium" })}
        </span>
      </div>
      <div className="truncate text-[13px] text-muted-foreground">{excerpt}</div>
    </Command.Item>
  );

  return (
    <Dialog wide title={t("search")} onClose={onClose}>
      <Command
        label={t("search")}
        shouldFilter={false}
        vimBindings={false}
        value={chats.some(({ id }) => id === cursor) ? cursor : (chats[0]?.id ?? "")}
        onValueChange={setCursor}
        className="h-[min(28rem,70dvh)] space-y-2"
      >
        <Command.Input asChild value={typed} onValueChange={setTyped}>
          <Input placeholder={t("searchHint")} maxLength={200} />
        </Command.Input>
        <Loaded from={{ ...results, data: results.error ? undefined : results.data }}>
          {() =>
            !chats.length && (
              <p className="py-10 text-center text-muted-foreground">
                {t(text ? "nothingFound" : "noChats")}
              </p>
            )
          }
        </Loaded>
        <Command.List label={t("chats")} className="max-h-[calc(100%-2.75rem)] overflow-y-auto">
          {chats.map(item)}
        </Command.List>
      </Command>
    </Dialog>
  );
}
