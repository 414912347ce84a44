"use client";
import { Copy, Download, Pencil, Plus, Trash2, Undo2 } from "lucide-react";
import Link from "next/link";
import { useRouter } from "next/navigation";
import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import useSWR from "swr";
import type { ImportFile } from "@/lib/core/import-file";
import type { FunctionDetails } from "@/lib/functions/present";
import { isOpenToAll } from "@/lib/models/access";
import type { ModelForm } from "@/lib/models/edit";
import type { ModelOverview } from "@/lib/models/overview";
import { api } from "../../api";
import { Badge } from "../../ui/badge";
import { Button, LinkButton } from "../../ui/button";
import { ConfirmDialog } from "../../ui/dialog";
import { matches, SearchInput } from "../../ui/field";
import { Loaded } from "../../ui/loaded";
import { MenuItem, RowMenu } from "../../ui/menu";
import { Notice } from "../../ui/notice";
import { ModelIcon } from "../../ui/picture";
import { Switch } from "../../ui/switch";
import { orToast } from "../../use-action";
import { ImportDialog } from "../import-dialog";
import { Page, Row, Rows } from "../page";
import { download, ImportButton } from "../transfer";

export function ModelList(): ReactNode {
  const t = useTranslations("models");
  const common = useTranslations("common");
  const router = useRouter();
  const list = useSWR<ModelOverview[]>("/api/v1/models/all", { refreshInterval: 10_000 });
  const { data: functions = [] } = useSWR<FunctionDetails[]>("/api/v1/functions/list");
  const [search, setSearch] = useState("");
  const [deleting, setDeleting] = useState<ModelOverview>();
  const [importing, setImporting] = useState<ImportFile<ModelForm>>();
  const refresh = (): Promise<unknown> => list.mutate();
  const records = list.data?.flatMap(({ record }) => record ?? []) ?? [];

  const row = (model: ModelOverview): ReactNode => {
    const { id, name, record, connection } = model;
    const query = encodeURIComponent(id);
    const base = record?.base_model_id;
    const count = functions.filter(
      (fn) =>
        fn.type === "filter" && fn.is_active && (fn.is_global || record?.meta.filterIds?.includes(fn.id)),
    ).length;
    const badges = (
      <>
        {base && <Badge tone="primary">{t("custom")}</Badge>}
        {record && !isOpenToAll(record.access_grants) && <Badge>{t("restricted")}</Badge>}
        {count > 0 && <Badge>{t("filterCount", { count })}</Badge>}
        {connection === null && <Badge tone="warning">{t("unavailable")}</Badge>}
      </>
    );
    const origin = base ? t("basedOn", { base }) : connection;
    return (
      <Row
        key={id}
        icon={<ModelIcon src={record?.meta.profile_image_url} />}
        name={
          <Link href={`/admin/models/edit?id=${query}`} prefetch={false}>
            {name}
          </Link>
        }
        badges={badges}
        detail={
          <>
            <code className="text-xs">{id}</code>
            {origin && ` · ${origin}`}
          </>
        }
      >
        <Switch
          aria-label={name}
          checked={record?.is_active !== false}
          onCheckedChange={() => orToast(api(`/api/v1/models/model/toggle?id=${query}`, {}).then(refresh))}
        />
        <RowMenu name={name}>
          <MenuItem icon={<Pencil />} onSelect={() => router.push(`/admin/models/edit?id=${query}`)}>
            {common("edit")}
          </MenuItem>
          <MenuItem icon={<Copy />} onSelect={() => router.push(`/admin/models/create?from=${query}`)}>
            {common("clone")}
          </MenuItem>
          {record && (
            <>
              <MenuItem icon={<Download />} onSelect={() => download(`model-${id}`, [record])}>
                {common("export")}
              </MenuItem>
              <MenuItem icon={base ? <Trash2 /> : <Undo2 />} danger onSelect={() => setDeleting(model)}>
                {base ? common("delete") : t("reset")}
              </MenuItem>
            </>
          )}
        </RowMenu>
      </Row>
    );
  };

  const preview = ({ id, base_model_id: base, meta, params }: ModelForm): ReactNode => {
    const missing = meta?.filterIds?.filter((filterId) => !functions.some((fn) => fn.id === filterId)) ?? [];
    const warnings = [
      list.data?.some((model) => model.id === id && (model.record || base)) && t("importReplaces"),
      missing.length > 0 && t("missingFilters", { ids: missing.join(", ") }),
    ].filter(Boolean);
    return (
      <>
        <p className="wrap-anywhere text-muted-foreground">
          <code className="text-xs">{id}</code>
          {base && ` · ${t("basedOn", { base })}`}
        </p>
        {params?.system && <p className="wrap-anywhere line-clamp-3 border-l-2 pl-3">{params.system}</p>}
        {warnings.length > 0 && <Notice tone="warning">{warnings.join(" ")}</Notice>}
      </>
    );
  };

  const buttons = (
    <>
      <ImportButton path="/api/v1/models/import/read" accept=".json" onRead={setImporting} />
      <Button disabled={!records.length} onClick={() => download("models", records)}>
        <Download />
        {common("export")}
      </Button>
      <LinkButton href="/admin/models/create" look="primary">
        <Plus />
        {t("new")}
      </LinkButton>
    </>
  );
  const custom = deleting?.record?.base_model_id;
  return (
    <Page title={t("title")} text={t("text")} buttons={buttons}>
      <SearchInput value={search} onChange={setSearch} />
      <Loaded from={list}>
        {(models) =>
          models.length ? (
            <Rows>{models.filter(({ id, name }) => matches(search, name, id)).map(row)}</Rows>
          ) : (
            <Notice>{t("empty")}</Notice>
          )
        }
      </Loaded>
      {deleting && (
        <ConfirmDialog
          title={
            custom ? common("deleteTitle", { name: deleting.name }) : t("resetTitle", { name: deleting.name })
          }
          description={t(custom ? "deleteText" : "resetText")}
          verb={custom ? common("delete") : t("reset")}
          onConfirm={() => api("/api/v1/models/model/delete", { id: deleting.id }).then(refresh)}
          onClose={() => setDeleting(undefined)}
        />
      )}
      {importing && (
        <ImportDialog
          title={t("importTitle")}
          description={t("importText")}
          file={importing}
          preview={preview}
          importOne={(model) => api("/api/v1/models/import", { models: [model] }).then(refresh)}
          onClose={() => setImporting(undefined)}
        />
      )}
    </Page>
  );
}
