import clsx from "clsx";
import {
  Archive,
  Keyboard,
  Library,
  LogOut,
  PanelLeftClose,
  Search,
  Settings,
  Shield,
  SquarePen,
} from "lucide-react";
import Link from "next/link";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { signOut } from "../account/sign-out";
import { IconButton } from "../ui/button";
import { Logo } from "../ui/logo";
import { Menu, MenuItem } from "../ui/menu";
import { orToast } from "../use-action";
import { usePath } from "../use-address";
import { ChatList } from "./chat-list";
import { useShell } from "./context";

const ROW = "flex h-9 w-full shrink-0 items-center gap-2.5 rounded-lg px-2.5 hover:bg-muted [&>svg]:size-4";

export function Sidebar({ onLeave }: { onLeave?(): void }): ReactNode {
  const t = useTranslations();
  const { user, open, toggleSidebar } = useShell();
  const path = usePath();
  const inAdmin = path.startsWith("/admin");

  const account = (
    <button type="button" className={ROW}>
      <span
        aria-hidden
        className="-mx-1 grid size-6 shrink-0 place-items-center rounded-full bg-primary font-semibold text-primary-foreground text-xs uppercase"
      >
        {[...user.name][0]}
      </span>
      <span className="truncate">{user.name}</span>
    </button>
  );
  return (
    <nav aria-label={t("sidebar.name")} className="flex h-full flex-col gap-0.5 bg-sidebar p-2">
      <div className="flex h-10 shrink-0 items-center justify-between pl-1.5">
        <Logo className="text-base" />
        <IconButton label={t("sidebar.close")} tip={null} onClick={toggleSidebar}>
          <PanelLeftClose />
        </IconButton>
      </div>
      <Link href="/" className={clsx(ROW, "mt-2 font-medium")} onClick={onLeave}>
        <SquarePen />
        {t("sidebar.newChat")}
      </Link>
      <button type="button" className={ROW} onClick={() => open("search")}>
        <Search />
        {t("sidebar.search")}
      </button>
      <Link
        href="/knowledge"
        className={clsx(ROW, path === "/knowledge" && "bg-muted font-medium")}
        onClick={onLeave}
      >
        <Library />
        {t("knowledge.title")}
      </Link>
      <div className="mt-3 min-h-0 flex-1 overflow-y-auto">
        <ChatList onLeave={onLeave} />
      </div>
      {user.role === "admin" && (
        <Link
          href="/admin/functions"
          className={clsx(ROW, inAdmin && "bg-muted font-medium")}
          onClick={onLeave}
        >
          <Shield />
          {t("admin.title")}
        </Link>
      )}
      <Menu trigger={account}>
        <MenuItem icon={<Settings />} onSelect={() => open("settings")}>
          {t("settings.title")}
        </MenuItem>
        <MenuItem icon={<Archive />} onSelect={() => open("archive")}>
          {t("sidebar.archived")}
        </MenuItem>
        <MenuItem icon={<Keyboard />} onSelect={() => open("shortcuts")}>
          {t("shortcuts.title")}
        </MenuItem>
        <MenuItem icon={<LogOut />} onSelect={() => orToast(signOut())}>
          {t("account.signOut")}
        </MenuItem>
      </Menu>
    </nav>
  );
}
