import clsx from "clsx";
import { LoaderCircle } from "lucide-react";
import Link from "next/link";
import type { ComponentProps, ReactNode } from "react";
import { Tip } from "./tip";

const BASE =
  "inline-flex shrink-0 items-center justify-center gap-2 rounded-lg font-medium whitespace-nowrap transition-colors disabled:opacity-50 [&_svg]:size-4 [&_svg]:shrink-0";

const LOOKS = {
  primary: "bg-primary text-primary-foreground not-disabled:hover:bg-primary/90",
  plain: "border border-control bg-surface not-disabled:hover:bg-muted",
  quiet: "text-muted-foreground not-disabled:hover:bg-muted not-disabled:hover:text-foreground",
  danger: "bg-danger text-background not-disabled:hover:bg-danger/90",
  lit: "bg-primary-soft text-primary",
};

interface Style {
  look?: keyof typeof LOOKS;
  small?: boolean;
  className?: string;
}

function classes({ look = "plain", small, className }: Style): string {
  return clsx(BASE, LOOKS[look], small ? "h-7 px-2.5 text-xs" : "h-9 px-3.5", className);
}

export function Button({
  look,
  small,
  className,
  busy,
  children,
  ...props
}: ComponentProps<"button"> & Style & { busy?: boolean }): ReactNode {
  return (
    <button type="button" aria-busy={busy} className={classes({ look, small, className })} {...props}>
      {busy && <LoaderCircle className="animate-spin" />}
      {children}
    </button>
  );
}

export function LinkButton({
  look,
  small,
  className,
  ...props
}: ComponentProps<typeof Link> & Style): ReactNode {
  return <Link className={classes({ look, small, className })} {...props} />;
}

/** `label` names the button. It is also shown on hover, unless there is a shorter `tip`. */
export function IconButton({
  label,
  tip = label,
  look = "quiet",
  small,
  className,
  ...props
}: ComponentProps<"button"> & Style & { label: string; tip?: string | null }): ReactNode {
  const style = clsx(BASE, LOOKS[look], small ? "size-7" : "size-9", className);
  return (
    <Tip text={tip}>
      <button type="button" aria-label={label} className={style} {...props} />
    </Tip>
  );
}
