import { lazy, memo, type ReactNode, Suspense } from "react";

export const loadRenderer = (): Promise<typeof import("./rendered-markdown")> =>
  import("./rendered-markdown");

const Rendered = lazy(loadRenderer);

/** Plain text until the renderer has loaded, which the first page need not wait for. */
export const Markdown = memo(function Markdown(props: { text: string; growing: boolean }): ReactNode {
  return (
    <Suspense fallback={<div className="wrap-anywhere whitespace-pre-wrap">{props.text}</div>}>
      <Rendered {...props} />
    </Suspense>
  );
});
