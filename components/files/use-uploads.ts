import { useTranslations } from "next-intl";
import { useState } from "react";
import { isObject } from "@/lib/core/json";
import { LIMITS, megabytes } from "@/lib/core/limits";
import type { FileRecord } from "@/lib/files/store";
import { remove } from "../api";
import { inUserLanguage } from "../server-text";

export interface Upload {
  key: number;
  name: string;
  /** The share that has been sent. At 1, the server is reading it. */
  progress: number;
  error?: string;
  /** Cancels it, or takes its error away. */
  dismiss(): void;
}

let lastKey = 0;

/** Files on their way to the server. One leaves the list when its `onReady` has finished. It is listed only in the `place` where it began. */
export function useUploads(place = ""): {
  uploads: Upload[];
  upload(files: File[], onReady: (file: FileRecord) => unknown): void;
} {
  const t = useTranslations("files");
  const [uploads, setUploads] = useState<(Upload & { place: string })[]>([]);

  function start(file: File, onReady: (file: FileRecord) => unknown): void {
    const key = ++lastKey;
    // `fetch` tells nothing of an upload's progress.
    const request = new XMLHttpRequest();
    const patch = (fields: Partial<Upload>): void =>
      setUploads((all) => all.map((one) => (one.key === key ? { ...one, ...fields } : one)));
    const dismiss = (): void => {
      request.abort();
      setUploads((all) => all.filter((one) => one.key !== key));
    };
    const error =
      file.size > LIMITS.uploadBytes ? t("tooLarge", { limit: megabytes(LIMITS.uploadBytes) }) : undefined;
    setUploads((all) => [...all, { key, place, name: file.name, progress: 0, error, dismiss }]);
    if (error) return;

    request.open("POST", "/api/v1/files?process_in_background=false");
    request.responseType = "json";
    request.upload.onprogress = ({ loaded, total }) => patch({ progress: loaded / total });
    request.onerror = () => patch({ error: t("failed") });
    request.onload = async () => {
      if (request.status !== 200)
        return patch({
          error: isObject(request.response) ? inUserLanguage(String(request.response.detail)) : t("failed"),
        });
      const stored: FileRecord = request.response;
      try {
        if (stored.data.error) throw new Error(stored.data.error);
        await onReady(stored);
        dismiss();
      } catch (thrown) {
        patch({ error: inUserLanguage((thrown as Error).message) });
        await remove(`/api/v1/files/${stored.id}`).catch(() => {});
      }
    };
    const form = new FormData();
    form.append("file", file);
    request.send(form);
  }

  return {
    uploads: uploads.filter((one) => one.place === place),
    upload(files, onReady) {
      for (const file of files) start(file, onReady);
    },
  };
}
