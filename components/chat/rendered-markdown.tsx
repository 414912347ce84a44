import { cjk } from "@streamdown/cjk";
import { useTranslations } from "next-intl";
import { type ReactNode, useMemo } from "react";
import remarkBreaks from "remark-breaks";
// This entry point has no HTML parser: tags in a reply stay text.
import { type Components, defaultRemarkPlugins, Streamdown } from "streamdown/core";
import useSWRImmutable from "swr/immutable";
import { ReplyImage } from "./attachments";
import { CitationMark } from "./citations";
import { withDollarMaths } from "./maths";
import { remarkMarks } from "./remark-marks";

const COMPONENTS: Components = {
  kbd: ({ children }) => <CitationMark text={String(children)} />,
  img: ({ src, alt }) => <ReplyImage src={src} alt={alt} />,
};
const REMARK = [...Object.values(defaultRemarkPlugins), remarkBreaks, remarkMarks];
// A table saved as CSV would put a model's text into a spreadsheet as formulas.
const CONTROLS = { code: { copy: true, download: false }, table: false };
const LINKS = { enabled: false };

export default function RenderedMarkdown({ text, growing }: { text: string; growing: boolean }): ReactNode {
  const t = useTranslations("common");
  const { data: code } = useSWRImmutable(text.includes("```") && "highlighter", () =>
    import("@streamdown/code").then((module) =>
      module.createCodePlugin({ themes: ["github-light-default", "github-dark-default"] }),
    ),
  );
  const source = withDollarMaths(text);
  const { data: maths } = useSWRImmutable(source.includes("$$") && "maths", () =>
    import("./maths-plugin").then(({ math }) => math),
  );
  const plugins = useMemo(() => ({ cjk, code, math: maths }), [code, maths]);
  const translations = useMemo(() => ({ copyCode: t("copy"), copied: t("copied") }), [t]);
  return (
    <Streamdown
      className="wrap-break-word"
      components={COMPONENTS}
      remarkPlugins={REMARK}
      plugins={plugins}
      controls={CONTROLS}
      linkSafety={LINKS}
      translations={translations}
      lineNumbers={false}
      codeBlockMaxHeight={0}
      tableMaxHeight={0}
      isAnimating={growing}
      parseIncompleteMarkdown={growing}
    >
      {source}
    </Streamdown>
  );
}
