import { useTranslations } from "next-intl";
import { useEffect } from "react";

/** Asks before a reload or a link takes unsaved work away. */
export function useUnsaved(dirty: boolean): void {
  const question = useTranslations("common")("leaveUnsaved");
  useEffect(() => {
    if (!dirty) return;
    const listening = new AbortController();
    const options = { capture: true, signal: listening.signal };
    addEventListener("beforeunload", (event) => event.preventDefault(), options);
    addEventListener(
      "click",
      (event) => {
        const leaves = (event.target as Element).closest("a[href^='/']:not([target])");
        if (leaves && !event.metaKey && !event.ctrlKey && !confirm(question)) event.preventDefault();
      },
      options,
    );
    return () => listening.abort();
  }, [dirty, question]);
}
