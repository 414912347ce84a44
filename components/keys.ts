import { type KeyboardEvent as ReactKeyboardEvent, useEffect, useEffectEvent } from "react";

/** Safari ends a composition before the key that confirms it arrives, and marks that key with 229. */
export function isComposing(event: ReactKeyboardEvent | KeyboardEvent): boolean {
  return ("nativeEvent" in event ? event.nativeEvent : event).isComposing || event.keyCode === 229;
}

/** A phone's keyboard has no Shift+Enter, so there Enter begins a new line. */
export function sendsMessage(event: ReactKeyboardEvent): boolean {
  if (event.key !== "Enter" || event.shiftKey || isComposing(event)) return false;
  return event.ctrlKey || event.metaKey || !matchMedia("(pointer: coarse)").matches;
}

/** `Mod` is Ctrl, or ⌘ on a Mac. */
export const SHORTCUTS = {
  newChat: "Mod+Shift+O",
  search: "Mod+K",
  sidebar: "Mod+Shift+S",
  focus: "Shift+Escape",
  stop: "Escape",
  edit: "ArrowUp",
  newLine: "Shift+Enter",
  help: "Mod+/",
} as const;

export function isMac(): boolean {
  return /Mac|iPhone|iPad/.test(navigator.userAgent);
}

export function isDialogOpen(): boolean {
  return document.querySelector("[role=dialog]") !== null;
}

/** Calls `act` on a shortcut, unless something else has used the key or a dialog is open. */
export function useShortcut(name: keyof typeof SHORTCUTS, act: () => void): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const { key = "", shiftKey, altKey, defaultPrevented } = event;
    // Some layouts need Shift to type a slash.
    const pressed = [
      (isMac() ? event.metaKey : event.ctrlKey) && "Mod",
      altKey && "Alt",
      shiftKey && key !== "/" && "Shift",
      key,
    ];
    if (pressed.filter(Boolean).join("+").toLowerCase() !== SHORTCUTS[name].toLowerCase()) return;
    if (defaultPrevented || isComposing(event) || isDialogOpen()) return;
    event.preventDefault();
    act();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => onKey(event);
    addEventListener("keydown", listener);
    return () => removeEventListener("keydown", listener);
  }, []);
}
