import clsx from "clsx";
import { Check, EllipsisVertical } from "lucide-react";
import { useTranslations } from "next-intl";
import { DropdownMenu } from "radix-ui";
import type { ReactNode } from "react";
import { IconButton } from "./button";

export const POPUP = "z-40 rounded-xl border bg-surface shadow-lg outline-none";
const ITEM =
  "flex cursor-pointer select-none items-center gap-2.5 rounded-lg px-2.5 py-2 outline-none data-highlighted:bg-muted [&_svg]:size-4";

export function Menu({ trigger, children }: { trigger: ReactNode; children: ReactNode }): ReactNode {
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>{trigger}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          align="end"
          sideOffset={4}
          collisionPadding={8}
          className={clsx(POPUP, "min-w-48 p-1")}
        >
          {children}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

/** The ⋮ menu of the row that `name` heads. */
export function RowMenu({
  name,
  small,
  children,
}: {
  name: string;
  small?: boolean;
  children: ReactNode;
}): ReactNode {
  const trigger = (
    <IconButton label={useTranslations("common")("moreFor", { name })} tip={null} small={small}>
      <EllipsisVertical />
    </IconButton>
  );
  return <Menu trigger={trigger}>{children}</Menu>;
}

interface ItemProps {
  icon: ReactNode;
  danger?: boolean;
  /** Makes the item a checkbox. */
  checked?: boolean;
  onSelect(): void;
  children: ReactNode;
}

export function MenuItem({ icon, danger, checked, onSelect, children }: ItemProps): ReactNode {
  const Item = checked === undefined ? DropdownMenu.Item : DropdownMenu.CheckboxItem;
  return (
    <Item {...(checked && { checked })} className={clsx(ITEM, danger && "text-danger")} onSelect={onSelect}>
      {icon}
      {children}
      {checked && <Check className="ml-auto text-primary" />}
    </Item>
  );
}
