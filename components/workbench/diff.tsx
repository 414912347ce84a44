import clsx from "clsx";
import { type ChangeObject, diffLines, diffWordsWithSpace } from "diff";
import { useTranslations } from "next-intl";
import { type ReactNode, useMemo } from "react";

type Change = Pick<ChangeObject<string>, "value" | "added" | "removed">;

const CONTEXT_LINES = 3;
/** Past this many milliseconds, a comparison is given up, and all of the text counts as changed. */
const PATIENCE = { timeout: 300 };

export function Text({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <figure
      aria-label={label}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
      tabIndex={0}
      className="wrap-anywhere max-h-80 overflow-y-auto whitespace-pre-wrap rounded-lg bg-sidebar px-2.5 py-1.5 font-mono text-xs leading-relaxed [font-variant-ligatures:none]"
    >
      {children}
    </figure>
  );
}

export function Diff({ before, after }: { before: string; after: string }): ReactNode {
  const t = useTranslations("workbench");
  const changes: Change[] = useMemo(
    () =>
      diffLines(`${before}\n`, `${after}\n`, PATIENCE) ?? [
        { value: before, removed: true, added: false },
        { value: after, removed: false, added: true },
      ],
    [before, after],
  );

  function unchanged(value: string, i: number): ReactNode {
    const lines = value.replace(/\n$/, "").split("\n");
    const [head, tail] = [i ? CONTEXT_LINES : 0, i < changes.length - 1 ? CONTEXT_LINES : 0];
    const count = lines.length - head - tail;
    if (count < 3) return <div key={i}>{value}</div>;
    return (
      <div key={i}>
        {lines.slice(0, head).join("\n")}
        <div className="font-sans text-muted-foreground">{t("sameLines", { count })}</div>
        {lines.slice(lines.length - tail).join("\n")}
      </div>
    );
  }

  return (
    <Text label={t("diff")}>
      {changes.map(({ value, added, removed }, i) => {
        if (!added && !removed) return unchanged(value, i);
        const other = added ? changes[i - 1] : changes[i + 1];
        const Tag = added ? "ins" : "del";
        return (
          <Tag
            // biome-ignore lint/suspicious/noArrayIndexKey: a change has no identity but its place
            key={i}
            className={clsx(
              "-mx-2.5 block border-l-2 px-2 no-underline",
              added ? "border-success bg-success/10" : "border-danger bg-danger/10",
            )}
          >
            {other?.added || other?.removed ? <Words own={value} other={other.value} added={added} /> : value}
          </Tag>
        );
      })}
    </Text>
  );
}

/** Lines, with the words marked that their counterpart lacks. */
function Words({ own, other, added }: { own: string; other: string; added: boolean }): ReactNode {
  const words = useMemo(() => diffWordsWithSpace(other, own, { timeout: 30 }), [own, other]);
  return (words ?? [{ value: own, added: false, removed: false }]).map((word, i) =>
    word.removed ? null : (
      // biome-ignore lint/suspicious/noArrayIndexKey: a word has no identity but its place
      <span key={i} className={clsx(word.added && (added ? "bg-success/25" : "bg-danger/25"))}>
        {word.value}
      </span>
    ),
  );
}
