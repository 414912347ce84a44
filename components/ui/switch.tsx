import { Switch as Primitive } from "radix-ui";
import type { ComponentProps, ReactNode } from "react";

export function Switch(props: ComponentProps<typeof Primitive.Root>): ReactNode {
  return (
    <Primitive.Root
      className="flex h-5.5 w-9.5 shrink-0 items-center rounded-full bg-[#8b989c] px-0.5 transition-colors disabled:opacity-50 aria-checked:bg-[#1a9a4b] dark:not-aria-checked:bg-[#5b686c]"
      {...props}
    >
      <Primitive.Thumb className="size-4.5 rounded-full bg-white shadow-sm transition-transform data-[state=checked]:translate-x-4" />
    </Primitive.Root>
  );
}
