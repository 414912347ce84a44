import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { AdminFrame } from "@/components/admin/frame";
import { pageUser } from "@/lib/auth/page-user";

// These pages hold no data of their own: each route that they call checks the role again.
export default async function AdminLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  if ((await pageUser()).role !== "admin") redirect("/");
  return <AdminFrame>{children}</AdminFrame>;
}
