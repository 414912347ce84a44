import { useTranslations } from "next-intl";
import { useTheme } from "next-themes";
import type { ReactNode } from "react";
import { LOCALE_COOKIE, LOCALES } from "@/lib/i18n/locales";
import { Field, Select, SelectField } from "../ui/field";

const YEAR_SECONDS = 365 * 24 * 3600;

function setLanguage(locale: string): void {
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API is missing on plain HTTP
  document.cookie = `${LOCALE_COOKIE}=${locale}; Path=/; Max-Age=${locale ? YEAR_SECONDS : 0}; SameSite=Lax`;
  location.reload();
}

export function General(): ReactNode {
  const t = useTranslations("settings");
  const { theme, setTheme } = useTheme();
  const chosen = Object.keys(LOCALES).find((locale) =>
    document.cookie.includes(`${LOCALE_COOKIE}=${locale}`),
  );
  return (
    <>
      <SelectField
        label={t("theme")}
        choices={(["system", "light", "dark"] as const).map((name) => [name, t(name)])}
        value={theme}
        onChange={setTheme}
      />
      <Field label={t("language")}>
        {(control) => (
          <Select {...control} defaultValue={chosen} onChange={({ target }) => setLanguage(target.value)}>
            <option value="">{t("browserLanguage")}</option>
            {Object.entries(LOCALES).map(([locale, name]) => (
              <option key={locale} value={locale} lang={locale}>
                {name}
              </option>
            ))}
          </Select>
        )}
      </Field>
    </>
  );
}
