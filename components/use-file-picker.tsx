import { type ReactNode, useRef } from "react";

interface Options {
  accept?: string;
  multiple?: boolean;
  onFiles(files: [File, ...File[]]): void;
}

/** `open` shows the browser's file picker. `input` must be rendered. */
export function useFilePicker({ onFiles, ...attributes }: Options): { open(): void; input: ReactNode } {
  const picker = useRef<HTMLInputElement>(null);
  const input = (
    <input
      ref={picker}
      type="file"
      hidden
      {...attributes}
      onChange={({ target }) => {
        const [first, ...others] = target.files ?? [];
        if (first) onFiles([first, ...others]);
        // Otherwise the same file could not be picked again.
        target.value = "";
      }}
    />
  );
  return { open: () => picker.current?.click(), input };
}
