import type { ReactNode } from "react";

interface Props {
  icon: ReactNode;
  title: string;
  text?: string;
  children?: ReactNode;
}

export function Empty({ icon, title, text, children }: Props): ReactNode {
  return (
    <div className="mx-auto flex max-w-md flex-col items-center gap-2 px-4 py-12 text-center">
      <div className="mb-1 grid size-11 place-items-center rounded-xl bg-primary-soft text-primary [&>svg]:size-5">
        {icon}
      </div>
      <h2 className="wrap-anywhere font-semibold text-base">{title}</h2>
      {text && <p className="wrap-anywhere text-muted-foreground">{text}</p>}
      {children && <div className="mt-3 flex flex-wrap justify-center gap-2">{children}</div>}
    </div>
  );
}
