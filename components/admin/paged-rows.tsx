import type { ReactNode } from "react";
import useSWRInfinite, { type SWRInfiniteResponse } from "swr/infinite";
import { LoadMore } from "../ui/load-more";
import { Loaded } from "../ui/loaded";
import { Rows } from "./page";

/** The pages of a route that lists the newest first, and takes the last id seen as `before`. */
export function usePages<T extends { id: number }>(
  path: string,
  query: Record<string, string> = {},
): SWRInfiniteResponse<T[]> {
  return useSWRInfinite<T[]>((page, earlier: T[] | null) => {
    const last = earlier?.at(-1);
    if (page && !last) return null;
    return `${path}?${new URLSearchParams({ ...query, ...(last && { before: String(last.id) }) })}`;
  });
}

interface Props<T> {
  pages: SWRInfiniteResponse<T[]>;
  perPage: number;
  row(item: T): ReactNode;
  empty: ReactNode;
  /** What the button for the next page says. */
  older: string;
}

export function PagedRows<T>({ pages, perPage, row, empty, older }: Props<T>): ReactNode {
  return (
    <Loaded from={pages}>
      {(loaded) => (
        <>
          {loaded[0]?.length ? <Rows>{loaded.flat().map(row)}</Rows> : empty}
          {loaded.at(-1)?.length === perPage && (
            <LoadMore key={loaded.length} onMore={() => pages.setSize(loaded.length + 1)}>
              {older}
            </LoadMore>
          )}
        </>
      )}
    </Loaded>
  );
}
