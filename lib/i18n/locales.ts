/** Each language under its own name. */
export const LOCALES = { en: "English", "zh-CN": "简体中文" } as const;
export type Locale = keyof typeof LOCALES;

/** Holds the choice made in Settings. Without one, the browser's languages decide. */
export const LOCALE_COOKIE = "language";

/** The first of the wanted languages that Sluice has. Browsers list them in order of preference. */
export function localeFor(wanted: string): Locale {
  return /(?:^|,)\s*(en|zh)\b/i.exec(wanted)?.[1]?.toLowerCase() === "zh" ? "zh-CN" : "en";
}
