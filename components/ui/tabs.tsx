import clsx from "clsx";
import { Tabs as Primitive } from "radix-ui";
import type { ReactNode } from "react";

interface Props {
  /** By label. */
  tabs: Record<string, ReactNode>;
  /** With these two, the owner decides which tab is open, by its place. */
  at?: number;
  onChange?(at: number): void;
  /** Tabs that are not shown keep what was typed into them. */
  keep?: boolean;
  className?: string;
}

export function Tabs({ tabs, at, onChange, keep, className }: Props): ReactNode {
  return (
    <Primitive.Root
      defaultValue="0"
      value={at?.toString()}
      onValueChange={(value) => onChange?.(Number(value))}
      className={clsx("min-w-0 space-y-4", className)}
    >
      <Primitive.List className="flex gap-1 overflow-x-auto border-b">
        {Object.keys(tabs).map((label, i) => (
          <Primitive.Trigger
            key={label}
            value={String(i)}
            className="whitespace-nowrap border-transparent border-b-2 px-2.5 py-2 font-medium text-muted-foreground -outline-offset-4 hover:text-foreground aria-selected:border-primary aria-selected:text-foreground"
          >
            {label}
          </Primitive.Trigger>
        ))}
      </Primitive.List>
      {Object.entries(tabs).map(([label, content], i) => (
        <Primitive.Content
          key={label}
          value={String(i)}
          tabIndex={-1}
          forceMount={keep || undefined}
          className="space-y-4 outline-none data-[state=inactive]:hidden"
        >
          {content}
        </Primitive.Content>
      ))}
    </Primitive.Root>
  );
}
