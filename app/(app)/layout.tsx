import type { ReactNode } from "react";
import { Shell } from "@/components/shell/shell";
import { pageUser } from "@/lib/auth/page-user";

export default async function AppLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  return <Shell user={await pageUser()}>{children}</Shell>;
}
