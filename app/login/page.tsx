import { headers } from "next/headers";
import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { Pending } from "@/components/account/pending";
import { SignIn } from "@/components/account/sign-in";
import { Logo } from "@/components/ui/logo";
import { authenticate } from "@/lib/auth/authenticate";
import { needsAdmin, needsSetupCode } from "@/lib/auth/setup";
import { settings } from "@/lib/core/settings";

export default async function LoginPage(): Promise<ReactNode> {
  const given = await headers();
  const user = await authenticate(given);
  if (user && user.role !== "pending") redirect("/");
  const { OIDC_ISSUER, OIDC_NAME } = settings();
  const first = await needsAdmin();
  return (
    <main className="grid min-h-dvh place-items-center bg-sidebar p-4">
      <div className="w-full max-w-sm space-y-6">
        <Logo className="justify-center text-xl" />
        <div className="rounded-2xl border bg-surface p-6 shadow-sm">
          {user ? (
            <Pending email={user.email} />
          ) : (
            <SignIn
              first={first}
              needsCode={first && needsSetupCode(given)}
              provider={OIDC_ISSUER && OIDC_NAME}
            />
          )}
        </div>
      </div>
    </main>
  );
}
