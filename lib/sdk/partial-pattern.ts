import { type AST, parseRegExpLiteral, visitRegExpAST } from "@eslint-community/regexpp";

/** Any one character will do: it is recognised by being last. */
export const SENTINEL = "\0";

const END = "(?![^])";
/** Takes the sentinel, or passes once it has been taken. */
const PAST_TEXT = `[^]?${END}`;

/**
 * Rewrites a pattern for text that may continue. Run it on the text plus `SENTINEL`: a match that
 * includes the sentinel tried to read beyond the text, so more input could change it. Any other match
 * is the pattern's own, with the same groups, and is final.
 */
export function partialPattern(pattern: RegExp): { partial: RegExp; lookbehind: number } {
  const ast = parseRegExpLiteral(pattern).pattern;
  let lookbehind = 2;
  visitRegExpAST(ast, {
    onAssertionEnter(node) {
      if (node.kind === "lookbehind")
        lookbehind += /[*+{]|\\[1-9k]/.test(node.raw) ? Infinity : node.raw.length * 2;
    },
  });
  const flags = `${pattern.flags.replace(/[gy]/g, "")}g`;
  return { partial: new RegExp(alternatives(ast, true), flags), lookbehind };
}

/** With `exact` off, the result has no groups and matches at least all that the node could. */
function alternatives(
  node: { alternatives: AST.Alternative[] },
  exact: boolean,
  open: AST.Node[] = [],
): string {
  return node.alternatives
    .map(({ elements }) => elements.map((e) => element(e, exact, open)).join(""))
    .join("|");
}

function element(node: AST.Element, exact: boolean, open: AST.Node[]): string {
  switch (node.type) {
    case "Quantifier":
      return element(node.element, exact, open) + node.raw.slice(node.element.raw.length);
    case "Group":
      return `(?${node.modifiers?.raw ?? ""}:${alternatives(node, exact, open)})`;
    case "CapturingGroup": {
      const name = node.name ? `?<${node.name}>` : "";
      return `(${exact ? name : "?:"}${alternatives(node, exact, [...open, node])})`;
    }
    case "Backreference": {
      // What the group took may go on past the text only if the group's own pattern could.
      const groups = [node.resolved].flat().filter((group) => !open.includes(group));
      const likeGroup = `(?:${groups.map((group) => element(group, false, open)).join("|")}|)`;
      return exact ? `(?:${node.raw}|${likeGroup}${END})` : likeGroup;
    }
    case "Assertion": {
      const reachesEnd =
        node.kind === "lookahead" ? `(?:${alternatives(node, false, open)})${END}` : PAST_TEXT;
      return `(?:${reachesEnd}|${exact ? node.raw : ""})`;
    }
    default:
      return `(?:${PAST_TEXT}|${node.raw})`;
  }
}
