import { cookies, headers } from "next/headers";
import { getRequestConfig } from "next-intl/server";
import en from "@/messages/en.json";
import zh from "@/messages/zh-CN.json";
import { LOCALE_COOKIE, type Locale, localeFor } from "./locales";

declare module "next-intl" {
  interface AppConfig {
    Messages: typeof en;
    Locale: Locale;
  }
}

const MESSAGES: Record<Locale, object> = { en, "zh-CN": zh };

export default getRequestConfig(async () => {
  const chosen = (await cookies()).get(LOCALE_COOKIE)?.value;
  const locale = localeFor(chosen || (await headers()).get("accept-language") || "");
  return { locale, messages: MESSAGES[locale] };
});
