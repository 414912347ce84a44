"use client";
import { useTranslations } from "next-intl";
import { Dialog } from "radix-ui";
import { type ReactNode, useMemo, useState } from "react";
import type { User } from "@/lib/sdk/types";
import { ShellContext } from "./context";
import { Sidebar } from "./sidebar";

export function Shell({ user, children }: { user: User; children: ReactNode }): ReactNode {
  const t = useTranslations("sidebar");
  const [drawer, setDrawer] = useState(false);
  const shell = useMemo(() => ({ user, openSidebar: () => setDrawer(true) }), [user]);
  return (
    <ShellContext value={shell}>
      <div className="flex h-dvh overflow-hidden">
        <div className="hidden w-64 shrink-0 border-r md:block">
          <Sidebar />
        </div>
        <Dialog.Root open={drawer} onOpenChange={setDrawer}>
          <Dialog.Portal>
            <Dialog.Overlay className="fixed inset-0 z-30 bg-black/45" />
            <Dialog.Content
              aria-describedby={undefined}
              className="fixed inset-y-0 left-0 z-30 w-72 shadow-xl"
            >
              <Dialog.Title className="sr-only">{t("name")}</Dialog.Title>
              <Sidebar onLeave={() => setDrawer(false)} />
            </Dialog.Content>
          </Dialog.Portal>
        </Dialog.Root>
        <main className="flex min-w-0 flex-1 flex-col">{children}</main>
      </div>
    </ShellContext>
  );
}
