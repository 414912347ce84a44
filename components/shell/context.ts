import { createContext, use } from "react";
import type { User } from "@/lib/sdk/types";

interface Shell {
  user: User;
  /** Opens the sidebar where it is a drawer. */
  openSidebar(): void;
}

export const ShellContext = createContext<Shell | undefined>(undefined);

export function useShell(): Shell {
  return use(ShellContext) as Shell;
}
