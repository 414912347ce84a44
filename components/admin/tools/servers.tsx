import { Pencil, Plus, Server, Trash2 } from "lucide-react";
import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import useSWR from "swr";
import type { ToolServer } from "@/lib/tools/servers/records";
import { api, remove } from "../../api";
import { Badge } from "../../ui/badge";
import { Button } from "../../ui/button";
import { DeleteDialog } from "../../ui/dialog";
import { Loaded } from "../../ui/loaded";
import { MenuItem, RowMenu } from "../../ui/menu";
import { Switch } from "../../ui/switch";
import { orToast } from "../../use-action";
import { Row, Rows } from "../page";
import { SERVERS, ServerDialog } from "./server-dialog";

export function ServerList(): ReactNode {
  const t = useTranslations("servers");
  const common = useTranslations("common");
  const list = useSWR<ToolServer[]>(SERVERS);
  const [open, setOpen] = useState<{ editing?: ToolServer; deleting?: ToolServer }>();
  const refresh = (): Promise<unknown> => list.mutate();
  const close = (): void => setOpen(undefined);
  const deleting = open?.deleting;

  const row = (server: ToolServer): ReactNode => (
    <Row
      key={server.id}
      icon={<Server />}
      name={server.name}
      badges={<Badge>{t(`types.${server.type}`)}</Badge>}
      detail={server.url}
    >
      <Switch
        aria-label={server.name}
        checked={server.enabled}
        onCheckedChange={(enabled) =>
          orToast(api(`${SERVERS}/id/${server.id}`, { ...server, enabled }).then(refresh))
        }
      />
      <RowMenu name={server.name}>
        <MenuItem icon={<Pencil />} onSelect={() => setOpen({ editing: server })}>
          {common("edit")}
        </MenuItem>
        <MenuItem icon={<Trash2 />} danger onSelect={() => setOpen({ deleting: server })}>
          {common("delete")}
        </MenuItem>
      </RowMenu>
    </Row>
  );

  return (
    <>
      <div className="flex flex-wrap items-center gap-3 pt-6">
        <div className="flex-1 basis-64">
          <h2 className="font-semibold text-base">{t("title")}</h2>
          <p className="text-muted-foreground">{t("text")}</p>
        </div>
        <Button onClick={() => setOpen({})}>
          <Plus />
          {t("add")}
        </Button>
      </div>
      <Loaded from={list}>{(servers) => servers.length > 0 && <Rows>{servers.map(row)}</Rows>}</Loaded>
      {open && !deleting && <ServerDialog server={open.editing} onSaved={refresh} onClose={close} />}
      {deleting && (
        <DeleteDialog
          name={deleting.name}
          description={t("deleteText")}
          onConfirm={() => remove(`${SERVERS}/id/${deleting.id}`).then(refresh)}
          onClose={close}
        />
      )}
    </>
  );
}
