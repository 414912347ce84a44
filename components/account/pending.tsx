"use client";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import useSWR from "swr";
import type { User } from "@/lib/sdk/types";
import { Button } from "../ui/button";
import { orToast } from "../use-action";
import { signOut } from "./sign-out";

export function Pending({ email }: { email: string }): ReactNode {
  const t = useTranslations("account");
  useSWR<User>("/api/v1/auths", {
    refreshInterval: 5000,
    onSuccess: ({ role }) => role !== "pending" && location.assign("/"),
  });
  return (
    <div className="space-y-4">
      <h1 className="font-semibold text-lg">{t("pendingTitle")}</h1>
      <p className="wrap-anywhere text-muted-foreground">{t("pendingText", { email })}</p>
      <Button className="w-full" onClick={() => orToast(signOut())}>
        {t("signOut")}
      </Button>
    </div>
  );
}
