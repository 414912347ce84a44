interface Node {
  type: string;
  value?: string;
  children?: Node[];
  data?: { hName: string };
}

const MARK = /(\[\d{1,3}(?:, ?\d{1,3})*\])/;

/** Wraps each `[1]` in prose in a `<kbd>`, an element that Markdown itself never makes. */
export function remarkMarks(): (tree: Node) => void {
  return function visit(node) {
    if (!node.children || node.type === "link") return;
    node.children = node.children.flatMap((child): Node[] => {
      visit(child);
      if (child.type !== "text" || !child.value?.includes("[")) return [child];
      return child.value.split(MARK).map((value, i) => {
        const text = { type: "text", value };
        return i % 2 ? { type: "emphasis", data: { hName: "kbd" }, children: [text] } : text;
      });
    });
  };
}
