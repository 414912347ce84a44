"use client";
import { Tooltip } from "radix-ui";
import type { ReactNode } from "react";

export function Tip({ text, children }: { text: string | null | undefined; children: ReactNode }): ReactNode {
  if (!text) return children;
  return (
    <Tooltip.Root disableHoverableContent>
      {/* A tip that opened on focus would take the Escape that is meant for a dialog. */}
      <Tooltip.Trigger asChild onFocus={(event) => event.preventDefault()}>
        {children}
      </Tooltip.Trigger>
      <Tooltip.Portal>
        <Tooltip.Content
          sideOffset={6}
          collisionPadding={8}
          className="pointer-events-none z-50 max-w-64 rounded-md bg-foreground px-2 py-1 text-background text-xs"
        >
          {text}
        </Tooltip.Content>
      </Tooltip.Portal>
    </Tooltip.Root>
  );
}
