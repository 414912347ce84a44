"use client";
import { Library, Plus } from "lucide-react";
import Link from "next/link";
import { useRouter } from "next/navigation";
import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import useSWR from "swr";
import type { Knowledge } from "@/lib/knowledge/records";
import { Page, Row, Rows } from "../admin/page";
import { useShell } from "../shell/context";
import { TopBar } from "../shell/top-bar";
import { Badge } from "../ui/badge";
import { Button } from "../ui/button";
import { Empty } from "../ui/empty";
import { Loaded } from "../ui/loaded";
import { useQuery } from "../use-address";
import { Collection } from "./collection";
import { KnowledgeDialog } from "./dialog";

export function KnowledgePage(): ReactNode {
  const id = useQuery().get("id");
  const { sidebarHidden } = useShell();
  return (
    <>
      <div className={sidebarHidden ? "" : "md:hidden"}>
        <TopBar>{null}</TopBar>
      </div>
      <div className="relative min-h-0 flex-1 overflow-y-auto md:pt-4">
        {id ? <Collection id={id} /> : <List />}
      </div>
    </>
  );
}

function List(): ReactNode {
  const t = useTranslations("knowledge");
  const router = useRouter();
  const { user } = useShell();
  const list = useSWR<{ items: Knowledge[] }>("/api/v1/knowledge");
  const [creating, setCreating] = useState(false);
  const row = ({ id, name, description, user_id, access_grants }: Knowledge): ReactNode => (
    <Row
      key={id}
      icon={<Library />}
      name={<Link href={`/knowledge?id=${id}`}>{name}</Link>}
      detail={description}
    >
      <span className="pr-2">
        <Badge>
          {t(user_id !== user.id ? "sharedWithYou" : access_grants.length ? "shared" : "private")}
        </Badge>
      </span>
    </Row>
  );
  const add = (
    <Button look="primary" onClick={() => setCreating(true)}>
      <Plus />
      {t("new")}
    </Button>
  );
  return (
    <Page title={t("title")} text={t("text")} buttons={add}>
      <Loaded from={list}>
        {({ items }) =>
          items.length ? (
            <Rows>{items.map(row)}</Rows>
          ) : (
            <Empty icon={<Library />} title={t("emptyTitle")} text={t("emptyText")} />
          )
        }
      </Loaded>
      {creating && (
        <KnowledgeDialog
          onSaved={({ id }) => router.push(`/knowledge?id=${id}`)}
          onClose={() => setCreating(false)}
        />
      )}
    </Page>
  );
}
