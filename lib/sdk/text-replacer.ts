import { partialPattern, SENTINEL } from "./partial-pattern";

type Replacement = string | ((match: RegExpExecArray) => string);

/** Beyond this much held text, each scan waits for it to grow by a sixteenth, to keep the cost linear. */
const RESCAN_ALWAYS = 4096;
/** A lookbehind of any length keeps all earlier text, which each scan copies: so much per new character. */
const COPIED_PER_CHARACTER = 4096;

const prepared = new WeakMap<RegExp, ReturnType<typeof partialPattern> & { whole: RegExp }>();

/** Replaces every match in a text that arrives in pieces. */
export class TextReplacer {
  private readonly patterns;
  /** The end of the input that has been dealt with, for `\b`, `^` and lookbehinds. */
  private before = "";
  private held = "";
  private scanAt = 0;

  constructor(
    pattern: RegExp,
    private readonly replacement: Replacement,
  ) {
    let patterns = prepared.get(pattern);
    if (!patterns) {
      const { partial, lookbehind } = partialPattern(pattern);
      patterns = { partial, lookbehind, whole: new RegExp(pattern.source, partial.flags) };
      prepared.set(pattern, patterns);
    }
    this.patterns = patterns;
    // These two insert all the text before and after a match.
    const tokens = typeof replacement === "string" ? replacement.replaceAll("$$", "") : "";
    if (/\$[`']/.test(tokens)) this.scanAt = Infinity;
  }

  /** Takes the next piece, and returns the output that no later piece can change. */
  push(piece: string): string {
    this.held += piece;
    if (this.held.length < this.scanAt) return "";
    const halfCharacter = /[\ud800-\udbff]/.test(this.held.slice(-1));
    const output = this.scan(this.patterns.partial, SENTINEL, halfCharacter ? 1 : 0);
    const { length } = this.held;
    this.scanAt =
      length + (length > RESCAN_ALWAYS ? length / 16 : 0) + this.before.length / COPIED_PER_CHARACTER;
    return output;
  }

  /** Returns the rest of the output. */
  end(): string {
    return this.scan(this.patterns.whole, "", 0);
  }

  private scan(pattern: RegExp, sentinel: string, unready: number): string {
    const all = this.before + this.held;
    const length = all.length - unready;
    const text = all.slice(0, length) + sentinel;
    let done = this.before.length;
    let settled = length;
    let output = "";

    pattern.lastIndex = done;
    for (const match of text.matchAll(pattern)) {
      const end = match.index + match[0].length;
      if (sentinel && (end > length || match.index === length)) {
        settled = Math.min(match.index, length);
        break;
      }
      output += text.slice(done, match.index) + this.replace(match);
      done = end;
    }

    this.before = all.slice(Math.max(0, settled - this.patterns.lookbehind), settled);
    this.held = all.slice(settled);
    return output + text.slice(done, settled);
  }

  private replace(match: RegExpExecArray): string {
    if (typeof this.replacement === "function") return this.replacement(match);
    const tokens = match.groups ? /\$(?:([$&`'])|(\d\d?)|<([^>]*)>)/g : /\$(?:([$&`'])|(\d\d?))/g;
    return this.replacement.replace(tokens, (token, sign, digits, name) => {
      if (sign === "`") return match.input.slice(0, match.index);
      if (sign === "'") return match.input.slice(match.index + match[0].length);
      if (sign) return sign === "$" ? "$" : match[0];
      if (!digits) return match.groups?.[name] ?? "";
      // As in String.replace, "$12" is group 1 and a "2" unless there are twelve groups.
      const used: string = Number(digits) < match.length ? digits : digits[0];
      const group = Number(used);
      return group > 0 && group < match.length ? (match[group] ?? "") + digits.slice(used.length) : token;
    });
  }
}
