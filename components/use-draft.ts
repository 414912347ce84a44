import { useTranslations } from "next-intl";
import { type Dispatch, type SetStateAction, useEffect, useState } from "react";
import { toast } from "sonner";
import { setSessionValue, useSessionValue } from "./use-session-value";

/**
 * An editor's unsaved work. A link asks before it takes the work away. Back and a reload cannot be
 * stopped, so the work waits in the tab under `key`, and is there again when the editor is.
 */
export function useDraft<T>(
  key: string,
  start: T,
): [draft: T, setDraft: Dispatch<SetStateAction<T>>, markSaved: (saved: T) => void, dirty: boolean] {
  const t = useTranslations("common");
  const storageKey = `sluice:editor:${key}`;
  const kept = useSessionValue<T>(storageKey);
  const [restored] = useState(kept !== undefined);
  const [clean, setClean] = useState(start);
  const [draft, setDraft] = useState(kept ?? start);
  const dirty = JSON.stringify(draft) !== JSON.stringify(clean);

  useEffect(() => setSessionValue(storageKey, dirty ? draft : undefined), [storageKey, dirty, draft]);

  useEffect(() => {
    if (restored) toast.info(t("restored"), { id: storageKey });
  }, [restored, storageKey, t]);

  useEffect(() => {
    if (!dirty) return;
    const listening = new AbortController();
    const options = { capture: true, signal: listening.signal };
    addEventListener("beforeunload", (event) => event.preventDefault(), options);
    addEventListener(
      "click",
      (event) => {
        if (
          !(event.target as Element).closest("a[href^='/']:not([target])") ||
          event.metaKey ||
          event.ctrlKey
        )
          return;
        if (confirm(t("leaveUnsaved"))) setSessionValue(storageKey, undefined);
        else event.preventDefault();
      },
      options,
    );
    return () => listening.abort();
  }, [dirty, storageKey, t]);

  function markSaved(saved: T): void {
    setSessionValue(storageKey, undefined);
    setClean(saved);
  }
  return [draft, setDraft, markSaved, dirty];
}
