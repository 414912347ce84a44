import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";

interface Props {
  summary: ReactNode;
  open?: boolean;
  children: ReactNode;
}

/** Its content is rendered only while it is open. */
export function Disclosure({ summary, open: initially = false, children }: Props): ReactNode {
  const [open, setOpen] = useState(initially);
  return (
    <div className="min-w-0">
      <button
        type="button"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
        className="group flex max-w-full items-center gap-1 rounded text-left text-muted-foreground text-sm hover:text-foreground"
      >
        {summary}
        <ChevronRight className="size-3.5 shrink-0 transition-transform group-aria-expanded:rotate-90" />
      </button>
      {open && <div className="mt-2">{children}</div>}
    </div>
  );
}
