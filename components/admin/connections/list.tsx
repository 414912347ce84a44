"use client";
import { Cloud, HardDrive, Pencil, Plug, Plus, Trash2 } from "lucide-react";
import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import useSWR from "swr";
import type { ConnectionForm } from "@/lib/providers/connections";
import type { ConnectionView } from "@/lib/providers/present";
import { api, remove } from "../../api";
import { inUserLanguage } from "../../server-text";
import { Badge } from "../../ui/badge";
import { Button, LinkButton } from "../../ui/button";
import { DeleteDialog } from "../../ui/dialog";
import { Empty } from "../../ui/empty";
import { Loaded } from "../../ui/loaded";
import { MenuItem, RowMenu } from "../../ui/menu";
import { Switch } from "../../ui/switch";
import { orToast } from "../../use-action";
import { Page, Row, Rows } from "../page";
import { ConnectionDialog } from "./dialog";
import { Embedding } from "./embedding";
import { BLANK, PRESETS } from "./presets";

const PATH = "/api/v1/connections";

export function ConnectionList(): ReactNode {
  const t = useTranslations();
  const list = useSWR<ConnectionView[]>(PATH, { refreshInterval: 5000 });
  const [editing, setEditing] = useState<ConnectionForm & { id?: string }>();
  const [deleting, setDeleting] = useState<ConnectionView>();
  const refresh = (): Promise<unknown> => list.mutate();

  const row = (connection: ConnectionView): ReactNode => {
    const { id, name, url, local, enabled, status, read_only } = connection;
    const detail = (
      <>
        {url}
        {enabled && status.error && <p className="text-danger">{inUserLanguage(status.error)}</p>}
      </>
    );
    const badges = (
      <>
        <Badge>{t(local ? "connections.local" : "connections.remote")}</Badge>
        {enabled && !status.error && (
          <Badge tone="primary">{t("connections.modelCount", { count: status.models })}</Badge>
        )}
        {read_only && <Badge>OPENAI_API_BASE_URL</Badge>}
      </>
    );
    return (
      <Row key={id} icon={local ? <HardDrive /> : <Cloud />} name={name} badges={badges} detail={detail}>
        {!read_only && (
          <>
            <Switch
              aria-label={name}
              checked={enabled}
              onCheckedChange={(on) =>
                orToast(api(`${PATH}/${id}`, { ...connection, enabled: on }).then(refresh))
              }
            />
            <RowMenu name={name}>
              <MenuItem icon={<Pencil />} onSelect={() => setEditing(connection)}>
                {t("common.edit")}
              </MenuItem>
              <MenuItem icon={<Trash2 />} danger onSelect={() => setDeleting(connection)}>
                {t("common.delete")}
              </MenuItem>
            </RowMenu>
          </>
        )}
      </Row>
    );
  };

  const add = (
    <Button look="primary" onClick={() => setEditing(BLANK)}>
      <Plus />
      {t("connections.add")}
    </Button>
  );
  return (
    <Page title={t("connections.title")} text={t("connections.text")} buttons={add}>
      <Loaded from={list}>
        {(connections) =>
          connections.length ? (
            <Rows>{connections.map(row)}</Rows>
          ) : (
            <div className="rounded-xl border bg-surface pb-8 text-center">
              <Empty icon={<Plug />} title={t("connections.emptyTitle")} text={t("connections.emptyText")}>
                {PRESETS.map((preset) => (
                  <Button key={preset.name} onClick={() => setEditing(preset)}>
                    {preset.name}
                  </Button>
                ))}
              </Empty>
              <LinkButton href="/" look="quiet">
                {t("connections.tryEcho")}
              </LinkButton>
            </div>
          )
        }
      </Loaded>
      {list.data?.[0] && <Embedding connections={list.data} />}
      {editing && (
        <ConnectionDialog connection={editing} onSaved={refresh} onClose={() => setEditing(undefined)} />
      )}
      {deleting && (
        <DeleteDialog
          name={deleting.name}
          description={t("connections.deleteText")}
          onConfirm={() => remove(`${PATH}/${deleting.id}`).then(refresh)}
          onClose={() => setDeleting(undefined)}
        />
      )}
    </Page>
  );
}
