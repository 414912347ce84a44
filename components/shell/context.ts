import { createContext, use } from "react";
import type { User } from "@/lib/sdk/types";

export type ShellDialog = "search" | "archive" | "settings" | "shortcuts";

interface Shell {
  user: User;
  /** On a wide screen, where it is not a drawer. */
  sidebarHidden: boolean;
  toggleSidebar(): void;
  open(dialog: ShellDialog): void;
}

export const ShellContext = createContext<Shell | undefined>(undefined);

export function useShell(): Shell {
  return use(ShellContext) as Shell;
}
