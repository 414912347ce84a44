import type { Readable } from "node:stream";

/** Calls `onLine` for each line of a stream, and `onOverflow` with a line that outgrows `limit`. */
export function readLines(
  stream: Readable,
  onLine: (line: string) => void,
  { limit = Infinity, onOverflow = onLine }: { limit?: number; onOverflow?(start: string): void } = {},
): void {
  let rest = "";
  stream.setEncoding("utf8").on("data", (text: string) => {
    let from = 0;
    for (let end = text.indexOf("\n"); end !== -1; end = text.indexOf("\n", from)) {
      const line = rest + text.slice(from, end);
      rest = "";
      from = end + 1;
      onLine(line);
    }
    rest += text.slice(from);
    if (rest.length > limit) {
      onOverflow(rest);
      rest = "";
    }
  });
}
