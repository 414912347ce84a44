"use client";
import clsx from "clsx";
import dynamic from "next/dynamic";
import { useRouter } from "next/navigation";
import { useTranslations } from "next-intl";
import { Dialog as Drawer } from "radix-ui";
import { type ReactNode, useMemo, useState } from "react";
import type { User } from "@/lib/sdk/types";
import { useShortcut } from "../keys";
import { Dialog } from "../ui/dialog";
import { claimSessionValues } from "../use-session-value";
import { ChatList } from "./chat-list";
import { ShellContext, type ShellDialog } from "./context";
import Search from "./search";
import { Shortcuts } from "./shortcuts";
import { Sidebar } from "./sidebar";

const Settings = dynamic(() => import("../account/settings"), { ssr: false });

export function Shell({ user, children }: { user: User; children: ReactNode }): ReactNode {
  const t = useTranslations("sidebar");
  const router = useRouter();
  // Not an effect: those of the pages inside would run first, and read the last person's drafts.
  useState(() => claimSessionValues(user.id));
  const [drawer, setDrawer] = useState(false);
  const [sidebarHidden, setSidebarHidden] = useState(false);
  const [dialog, setDialog] = useState<ShellDialog>();
  const shell = useMemo(
    () => ({
      user,
      sidebarHidden,
      toggleSidebar: () =>
        (matchMedia("(min-width: 48rem)").matches ? setSidebarHidden : setDrawer)((now) => !now),
      open(wanted: ShellDialog) {
        setDrawer(false);
        setDialog(wanted);
      },
    }),
    [user, sidebarHidden],
  );
  const close = (): void => setDialog(undefined);
  useShortcut("newChat", () => router.push("/"));
  useShortcut("search", () => setDialog("search"));
  useShortcut("sidebar", shell.toggleSidebar);
  useShortcut("help", () => setDialog("shortcuts"));

  return (
    <ShellContext value={shell}>
      <div className="flex h-dvh overflow-hidden">
        <div className={clsx("hidden w-64 shrink-0 border-r", !sidebarHidden && "md:block")}>
          <Sidebar />
        </div>
        <Drawer.Root open={drawer} onOpenChange={setDrawer}>
          <Drawer.Portal>
            <Drawer.Overlay className="fixed inset-0 z-30 bg-black/45" />
            <Drawer.Content
              aria-describedby={undefined}
              className="fixed inset-y-0 left-0 z-30 w-72 shadow-xl"
            >
              <Drawer.Title className="sr-only">{t("name")}</Drawer.Title>
              <Sidebar onLeave={() => setDrawer(false)} />
            </Drawer.Content>
          </Drawer.Portal>
        </Drawer.Root>
        <main className="flex min-w-0 flex-1 flex-col">{children}</main>
      </div>
      {dialog === "search" && <Search onClose={close} />}
      {dialog === "settings" && <Settings onClose={close} />}
      {dialog === "shortcuts" && <Shortcuts onClose={close} />}
      {dialog === "archive" && (
        <Dialog title={t("archived")} onClose={close}>
          <ChatList archived onLeave={close} />
        </Dialog>
      )}
    </ShellContext>
  );
}
