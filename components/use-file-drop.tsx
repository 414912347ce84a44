import { type ReactNode, useEffect, useEffectEvent, useState } from "react";
import { isDialogOpen } from "./keys";
import { useFilePicker } from "./use-file-picker";

interface Options {
  accept?: string;
  /** Shown over the page while files are dragged across it. */
  hint: string;
  onFiles(files: File[]): void;
}

/** Files from the picker, which `open` shows, or dropped on the page while no dialog covers it. `elements` must be rendered. */
export function useFileDrop({ accept, hint, onFiles }: Options): { open(): void; elements: ReactNode } {
  const picker = useFilePicker({ accept, multiple: true, onFiles });
  const [dragging, setDragging] = useState(false);

  const onDrag = useEffectEvent((event: DragEvent) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    // Left alone, the browser would open the file in place of the page.
    event.preventDefault();
    if (isDialogOpen()) return setDragging(false);
    setDragging(event.type === "dragover" || (event.type === "dragleave" && event.relatedTarget !== null));
    if (event.type === "drop") onFiles([...event.dataTransfer.files]);
  });
  useEffect(() => {
    const listening = new AbortController();
    for (const type of ["dragover", "dragleave", "drop"] as const) {
      addEventListener(type, (event) => onDrag(event), { signal: listening.signal });
    }
    return () => listening.abort();
  }, []);

  const elements = (
    <>
      {picker.input}
      {dragging && (
        <div className="pointer-events-none fixed inset-3 z-50 grid place-items-center rounded-2xl border-2 border-primary border-dashed bg-background/90 font-medium text-lg text-primary">
          {hint}
        </div>
      )}
    </>
  );
  return { open: picker.open, elements };
}
