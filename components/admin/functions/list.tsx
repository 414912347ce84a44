"use client";
import { Copy, Download, Globe, LayoutGrid, Pencil, Plus, ScrollText, Settings, Trash2 } from "lucide-react";
import Link from "next/link";
import { useRouter } from "next/navigation";
import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import useSWR from "swr";
import type { ImportFile } from "@/lib/core/import-file";
import type { FunctionDetails } from "@/lib/functions/present";
import type { ImportedFunction } from "@/lib/functions/transfer";
import { api, functionPath, remove } from "../../api";
import { inUserLanguage } from "../../server-text";
import { Badge } from "../../ui/badge";
import { Button, IconButton, LinkButton } from "../../ui/button";
import { DeleteDialog } from "../../ui/dialog";
import { Empty } from "../../ui/empty";
import { matches, SearchInput, Select } from "../../ui/field";
import { Loaded } from "../../ui/loaded";
import { MenuItem, RowMenu } from "../../ui/menu";
import { FunctionIcon } from "../../ui/picture";
import { Switch } from "../../ui/switch";
import { orToast } from "../../use-action";
import { ValvesDialog } from "../../valves/dialog";
import { duration } from "../../workbench/timeline";
import { Page, Row, Rows } from "../page";
import { download, ImportButton } from "../transfer";
import { Gallery } from "./gallery";
import { ImportFunctions } from "./import";
import { LogDialog } from "./log";
import { FUNCTION_TYPES } from "./templates";
import { useKind } from "./use-kind";

async function exportFunctions(kind: string, id?: string): Promise<void> {
  const all = await api<{ id: string }[]>(`/api/v1/${kind}/export?include_valves=true`);
  download(
    id ?? kind,
    all.filter((fn) => !id || fn.id === id),
  );
}

export function FunctionList({ below }: { below?: ReactNode }): ReactNode {
  const kind = useKind();
  const own = useTranslations(kind);
  const filters = kind === "functions";
  const t = useTranslations("functions");
  const common = useTranslations("common");
  const router = useRouter();
  const list = useSWR<FunctionDetails[]>(`/api/v1/${kind}/list`, { refreshInterval: 10_000 });
  const [search, setSearch] = useState("");
  const [type, setType] = useState("");
  const [open, setOpen] = useState<{ dialog: "valves" | "log" | "delete"; fn: FunctionDetails }>();
  const [importing, setImporting] = useState<ImportFile<ImportedFunction>>();
  const [gallery, setGallery] = useState(false);
  const refresh = (): Promise<unknown> => list.mutate();
  const close = (): void => setOpen(undefined);

  const row = (fn: FunctionDetails): ReactNode => {
    const { id, name } = fn;
    const attachable = fn.type === "filter" || fn.type === "action";
    const query = encodeURIComponent(id);
    const toggle = (route: string) => () => orToast(api(functionPath(id, route), {}).then(refresh));
    const badges = (
      <>
        {filters && <Badge tone={fn.type === "filter" ? "plain" : "primary"}>{t(`types.${fn.type}`)}</Badge>}
        <Badge>{t(`languages.${fn.language}`)}</Badge>
        {fn.toggle && <Badge tone="primary">{t("toggleable")}</Badge>}
        {fn.specs && <Badge>{t("toolCount", { count: fn.specs.length })}</Badge>}
        {fn.type === "filter" && !fn.hooks.length && !fn.specs && (
          <Badge tone="warning">{t("noHooks")}</Badge>
        )}
        {fn.holds_reply && <Badge>{t("holds")}</Badge>}
      </>
    );
    const detail = (
      <>
        <p className="line-clamp-2">
          <code className="text-xs">{id}</code>
          {fn.description && ` · ${fn.description}`}
        </p>
        {fn.health.calls + fn.health.restarts > 0 && (
          <p className="text-xs tabular-nums">
            {t("health", {
              ...fn.health,
              median: duration(fn.health.median_ms),
              p95: duration(fn.health.p95_ms),
            })}
          </p>
        )}
        {fn.last_failure && (
          <button
            type="button"
            className="line-clamp-2 text-left text-danger hover:underline"
            onClick={() => setOpen({ dialog: "log", fn })}
          >
            {t("lastFailure", { text: inUserLanguage(fn.last_failure.text) })}
          </button>
        )}
      </>
    );
    return (
      <Row
        key={id}
        icon={<FunctionIcon src={fn.icon} type={fn.type} className="size-5" />}
        name={<Link href={`/admin/${kind}/edit?id=${query}`}>{name}</Link>}
        badges={badges}
        detail={detail}
      >
        {attachable && (
          <IconButton
            label={t("globalOf", { name })}
            tip={t(fn.is_global ? "isGlobal" : "notGlobal")}
            aria-pressed={fn.is_global}
            look={fn.is_global ? "lit" : "quiet"}
            onClick={toggle("/toggle/global")}
          >
            <Globe />
          </IconButton>
        )}
        <IconButton
          label={t("valvesOf", { name })}
          tip={t("valves")}
          onClick={() => setOpen({ dialog: "valves", fn })}
        >
          <Settings />
        </IconButton>
        <Switch aria-label={name} checked={fn.is_active} onCheckedChange={toggle("/toggle")} />
        <RowMenu name={name}>
          {attachable && (
            <MenuItem icon={<Globe />} checked={fn.is_global} onSelect={toggle("/toggle/global")}>
              {t("global")}
            </MenuItem>
          )}
          <MenuItem icon={<Pencil />} onSelect={() => router.push(`/admin/${kind}/edit?id=${query}`)}>
            {common("edit")}
          </MenuItem>
          <MenuItem icon={<Copy />} onSelect={() => router.push(`/admin/${kind}/create?from=${query}`)}>
            {common("clone")}
          </MenuItem>
          <MenuItem icon={<ScrollText />} onSelect={() => setOpen({ dialog: "log", fn })}>
            {t("log")}
          </MenuItem>
          <MenuItem icon={<Download />} onSelect={() => orToast(exportFunctions(kind, id))}>
            {common("export")}
          </MenuItem>
          <MenuItem icon={<Trash2 />} danger onSelect={() => setOpen({ dialog: "delete", fn })}>
            {common("delete")}
          </MenuItem>
        </RowMenu>
      </Row>
    );
  };

  const galleryButton = (
    <Button onClick={() => setGallery(true)}>
      <LayoutGrid />
      {own("gallery")}
    </Button>
  );
  const buttons = (
    <>
      {galleryButton}
      <ImportButton
        path={`/api/v1/${kind}/import/read`}
        accept=".json,.ts,.py,.js,.txt"
        onRead={setImporting}
      />
      <Button disabled={!list.data?.length} onClick={() => orToast(exportFunctions(kind))}>
        <Download />
        {common("export")}
      </Button>
      <LinkButton href={`/admin/${kind}/create`} look="primary">
        <Plus />
        {own("new")}
      </LinkButton>
    </>
  );
  return (
    <Page title={own("title")} text={own("text")} buttons={buttons}>
      <Loaded from={list}>
        {(functions) =>
          functions.length ? (
            <>
              <div className="flex gap-2 *:first:flex-1">
                <SearchInput value={search} onChange={setSearch} />
                {filters && (
                  <Select
                    aria-label={t("type")}
                    value={type}
                    onChange={({ target }) => setType(target.value)}
                  >
                    <option value="">{t("allTypes")}</option>
                    {FUNCTION_TYPES.map((one) => (
                      <option key={one} value={one}>
                        {t(`types.${one}`)}
                      </option>
                    ))}
                  </Select>
                )}
              </div>
              <Rows>
                {functions
                  .filter((fn) => !type || fn.type === type)
                  .filter((fn) => matches(search, fn.name, fn.id, fn.description))
                  .map(row)}
              </Rows>
            </>
          ) : (
            <div className="rounded-xl border bg-surface">
              <Empty
                icon={<FunctionIcon src={null} type={!filters ? "tool" : "filter"} />}
                title={own("emptyTitle")}
                text={own("emptyText")}
              />
            </div>
          )
        }
      </Loaded>
      {below}
      {gallery && (
        <Gallery
          installed={list.data?.map(({ id }) => id) ?? []}
          onInstalled={refresh}
          onClose={() => setGallery(false)}
        />
      )}
      {open?.dialog === "valves" && (
        <ValvesDialog
          filter={open.fn}
          kind="admin"
          onClose={() => {
            close();
            void refresh();
          }}
        />
      )}
      {open?.dialog === "log" && <LogDialog fn={open.fn} onClose={close} />}
      {open?.dialog === "delete" && (
        <DeleteDialog
          name={open.fn.name}
          description={t("deleteText")}
          onConfirm={() => remove(functionPath(open.fn.id, "/delete")).then(refresh)}
          onClose={close}
        />
      )}
      {importing && (
        <ImportFunctions
          file={importing}
          taken={list.data?.map(({ id }) => id) ?? []}
          onImported={refresh}
          onClose={() => setImporting(undefined)}
        />
      )}
    </Page>
  );
}
