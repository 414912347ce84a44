import { type AST, parseRegExpLiteral, visitRegExpAST } from "@eslint-community/regexpp";

/** Any one character will do: it is recognised by being last. */
export const SENTINEL = "\0";

/** Not `[^]`, which Node 20 gets wrong under the `v` flag. */
const ANY = "[\\s\\S]";
/** `$` alone would pass at a line's end, and the lookahead alone inside a surrogate pair. */
const END = `$(?!${ANY})`;
/** Takes the sentinel, or passes once it has been taken. */
const PAST_TEXT = `${ANY}?${END}`;
/** What the sequences of properties such as `\p{RGI_Emoji}` are made of. The longest has ten. */
const EMOJI_PARTS = "[\\p{Emoji}\\p{Emoji_Component}]{0,16}";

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
      if (node.kind === "lookbehind") lookbehind += width(node);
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
      // Past the sentinel a group may be empty, and Node 20 can crash on a reference to that under `u`.
      return exact ? `(?:${END}|${node.raw}|${likeGroup}${END})` : likeGroup;
    }
    case "Assertion":
      return `(?:${reachesEnd(node, open)}|${exact ? node.raw : ""})`;
    default: {
      // The backslash of a `\c` with no letter after it stands for itself.
      const raw = node.raw === "\\" ? "\\\\" : node.raw;
      return `(?:${[PAST_TEXT, ...unfinishedStrings(node), raw].join("|")})`;
    }
  }
}

/** Takes the rest of the text and the sentinel, if the assertion could read that far. */
function reachesEnd(node: AST.Assertion, open: AST.Node[]): string {
  if (node.kind === "lookahead") return `(?:${alternatives(node, false, open)})${END}`;
  if (node.kind !== "lookbehind") return PAST_TEXT;
  const ways = [PAST_TEXT];
  // A lookahead inside a lookbehind starts somewhere behind, and may read past this place.
  let reach = 0;
  visitRegExpAST(node, {
    onAssertionEnter(inner) {
      if (inner.kind === "lookbehind") reach += width(inner);
      if (inner.kind !== "lookahead") return;
      const back = `${ANY}{0,${Number.isFinite(reach) ? reach : ""}}`;
      ways.push(`(?<=(?=${reachesEnd(inner, open)})${back})${ANY}*`);
    },
  });
  return ways.join("|");
}

/** Under the `v` flag a class may hold strings. These match one that the text ends in the middle of. */
function unfinishedStrings(node: AST.Element): string[] {
  const starts: string[] = [];
  visitRegExpAST(node, {
    onStringAlternativeEnter({ elements }) {
      const characters = elements.map(({ value }) => `(?:${PAST_TEXT}|\\u{${value.toString(16)}})`);
      starts.push(characters.join("") + END);
    },
    onCharacterSetEnter(set) {
      if (set.kind === "property" && set.strings) starts.push(`${EMOJI_PARTS}${ANY}${END}`);
    },
  });
  return starts;
}

/** No match of these alternatives has more UTF-16 units than this. */
function width(node: { alternatives: AST.Alternative[] }): number {
  const sums = node.alternatives.map(({ elements }) => elements.reduce((sum, e) => sum + widthOf(e), 0));
  return Math.max(...sums);
}

function widthOf(node: AST.Element): number {
  switch (node.type) {
    case "Quantifier":
      // No repeats of an endless element, or endless repeats of an empty one, multiply to NaN.
      return node.max * widthOf(node.element) || 0;
    case "Group":
    case "CapturingGroup":
      return width(node);
    case "Backreference":
      return Infinity;
    case "Assertion":
      return 0;
    default:
      return unfinishedStrings(node).length ? Math.max(32, node.raw.length) : 2;
  }
}
