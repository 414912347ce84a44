import { translator } from "@/lib/i18n/server-text";

let translate = (text: string): string => text;

/** Call in the browser only: on the server, this module is shared by all users. */
export function setServerTexts(catalogue: Record<string, string>): void {
  translate = translator(catalogue);
}

/** A message that the server wrote, which is always in English. */
export function inUserLanguage(text: string): string {
  return translate(text);
}
