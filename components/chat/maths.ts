// Models write maths in four ways. The renderer is told of one, `$$`, so that it leaves prices alone.

const PIECES = new RegExp(
  [
    String.raw`(?:^[ \t>]*(?:[-*+] |\d+\. )?(\x60{3,}|~{3,})[^\x60\n]*$[\s\S]*?(?:^[ \t>]*\1|(?![\s\S])))`,
    String.raw`\x60\x60[^\n]{1,500}?\x60\x60|\x60[^\x60\n]*\x60|\\[\\$]`,
    String.raw`\$\$([^$]{1,4000})\$\$`,
    String.raw`\\\[((?:(?!\\\[)[\s\S]){1,4000}?)\\\]`,
    String.raw`\\\(((?:(?!\\\().){1,1000}?)\\\)`,
    // Pandoc's rule: no space inside either dollar, and no digit after the second.
    String.raw`(?<![\w$])\$(?![\s$])([^$\n\x60]{1,500})(?<![\s\\(/-])\$(?![\w$])`,
  ].join("|"),
  "gm",
);

export function withDollarMaths(text: string): string {
  if (!/\$|\\[([]/.test(text)) return text;
  return text.replace(PIECES, (whole: string, _fence, doubled?: string, bracketed?: string, ...rest) => {
    const [parenthesised, single, at] = rest as [string | undefined, string | undefined, number];
    const display = doubled ?? bracketed;
    const maths = display ?? parenthesised ?? single;
    if (maths === undefined) return whole;
    const before = /(?:^|\n)([ \t>]{0,40})$/.exec(text.slice(Math.max(0, at - 42), at))?.[1];
    const alone =
      before !== undefined && /^[ \t]*(\n|$)/.test(text.slice(at + whole.length, at + whole.length + 40));
    if (display !== undefined && alone)
      return `$$\n${before}${maths.replace(/^[\s>]*\n[ \t>]*|\n[ \t>]*$/g, "").trim()}\n${before}$$`;
    // Within a sentence, `\[1\]` is more often a pair of escaped brackets.
    return bracketed !== undefined && !/[\\^_=]/.test(maths) ? whole : `$$${maths.trim()}$$`;
  });
}
