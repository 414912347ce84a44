import clsx from "clsx";
import { Library, LogOut, Settings as SettingsIcon, Shield, SquarePen } from "lucide-react";
import Link from "next/link";
import { usePathname } from "next/navigation";
import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import { Settings } from "../account/settings";
import { signOut } from "../account/sign-out";
import { Logo } from "../ui/logo";
import { Menu, MenuItem } from "../ui/menu";
import { orToast } from "../use-action";
import { ChatList } from "./chat-list";
import { useShell } from "./context";

const ROW = "flex h-9 w-full shrink-0 items-center gap-2.5 rounded-lg px-2.5 hover:bg-muted [&>svg]:size-4";

export function Sidebar({ onLeave }: { onLeave?(): void }): ReactNode {
  const t = useTranslations();
  const { user } = useShell();
  const path = usePathname();
  const inAdmin = path.startsWith("/admin");
  const [settings, setSettings] = useState(false);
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
      <Logo className="h-10 shrink-0 px-1.5 text-base" />
      <Link href="/" className={clsx(ROW, "mt-2 font-medium")} onClick={onLeave}>
        <SquarePen />
        {t("sidebar.newChat")}
      </Link>
      <Link
        href="/knowledge"
        className={clsx(ROW, path === "/knowledge" && "bg-muted font-medium")}
        onClick={onLeave}
      >
        <Library />
        {t("knowledge.title")}
      </Link>
      <ChatList onLeave={onLeave} />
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
        <MenuItem icon={<SettingsIcon />} onSelect={() => setSettings(true)}>
          {t("settings.title")}
        </MenuItem>
        <MenuItem icon={<LogOut />} onSelect={() => orToast(signOut())}>
          {t("account.signOut")}
        </MenuItem>
      </Menu>
      {settings && <Settings onClose={() => setSettings(false)} />}
    </nav>
  );
}
