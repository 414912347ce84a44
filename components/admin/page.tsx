import clsx from "clsx";
import { ArrowLeft } from "lucide-react";
import { useTranslations } from "next-intl";
import { type ReactNode, useEffect } from "react";
import { LinkButton } from "../ui/button";

interface Props {
  title: string;
  text?: string;
  /** Where an editor's arrow leads. An editor is wide, and its buttons stay in view. */
  back?: string;
  buttons?: ReactNode;
  children: ReactNode;
}

export function Page({ title, text, back, buttons, children }: Props): ReactNode {
  const t = useTranslations("common");
  useEffect(() => {
    document.title = `${title} · Sluice`;
  }, [title]);
  return (
    <div className={clsx("mx-auto space-y-4 px-4 pb-8 md:px-8", back ? "max-w-7xl" : "max-w-4xl pt-4")}>
      <div
        className={clsx(
          "flex items-center gap-3 pt-3",
          back ? "sticky top-0 z-10 mb-1 bg-background pb-3" : "flex-wrap",
        )}
      >
        {back && (
          <LinkButton href={back} look="quiet" aria-label={t("back")} className="-mx-2 px-2.5!">
            <ArrowLeft />
          </LinkButton>
        )}
        <div className={clsx("min-w-0 flex-1", !back && "basis-64")}>
          <h1 className="truncate font-semibold text-xl tracking-tight">{title}</h1>
          {text && <p className="mt-0.5 text-muted-foreground">{text}</p>}
        </div>
        <div className="flex flex-wrap gap-2">{buttons}</div>
      </div>
      {children}
    </div>
  );
}

export function Rows({ children }: { children: ReactNode[] }): ReactNode {
  const t = useTranslations("common");
  if (!children.length) return <p className="py-10 text-center text-muted-foreground">{t("noMatch")}</p>;
  return <ul className="divide-y rounded-xl border bg-surface">{children}</ul>;
}

interface RowProps {
  icon: ReactNode;
  name: ReactNode;
  badges?: ReactNode;
  detail: ReactNode;
  children?: ReactNode;
}

export function Row({ icon, name, badges, detail, children }: RowProps): ReactNode {
  return (
    <li className="flex items-center gap-3 py-3 pr-1.5 pl-3 sm:pr-2 sm:pl-4">
      <div
        aria-hidden
        className="hidden size-9 shrink-0 place-items-center rounded-lg bg-muted text-muted-foreground sm:grid [&>svg]:size-4.5"
      >
        {icon}
      </div>
      <div className="min-w-0 flex-1 space-y-0.5">
        <div className="flex flex-wrap items-center gap-x-2 gap-y-0.5">
          <span className="wrap-anywhere font-medium [&>*:hover]:underline">{name}</span>
          {badges}
        </div>
        <div className="wrap-anywhere text-[13px] text-muted-foreground">{detail}</div>
      </div>
      <div className="flex shrink-0 items-center gap-0.5 [&>[role=switch]]:mx-1.5">{children}</div>
    </li>
  );
}

export function Section({
  title,
  text,
  children,
}: {
  title: string;
  text?: string;
  children: ReactNode;
}): ReactNode {
  return (
    <section aria-label={title} className="min-w-0 space-y-4 rounded-xl border bg-surface p-4">
      <div>
        <h2 className="font-semibold">{title}</h2>
        {text && <p className="mt-0.5 text-[13px] text-muted-foreground">{text}</p>}
      </div>
      {children}
    </section>
  );
}
