import { partialPattern, SENTINEL } from "./partial-pattern";

export type Replacement = string | ((match: RegExpExecArray) => string);

/** Beyond this much held text, each scan waits for it to grow by a sixteenth, to keep the cost linear. */
const RESCAN_ALWAYS = 4096;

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
  }

  /** Takes the next piece, and returns the output that no later piece can change. */
  push(piece: string): string {
    this.held += piece;
    if (this.held.length < this.scanAt) return "";
    const halfCharacter = /[\ud800-\udbff]/.test(this.held.slice(-1));
    const output = this.scan(this.patterns.partial, SENTINEL, halfCharacter ? 1 : 0);
    this.scanAt = this.held.length > RESCAN_ALWAYS ? this.held.length * (17 / 16) : 0;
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
    return this.replacement.replace(/\$(?:([$&])|(\d\d?)|<([^>]*)>)/g, (token, sign, digits, name) => {
      if (sign) return sign === "$" ? "$" : match[0];
      if (!digits) return match.groups ? (match.groups[name] ?? "") : token;
      // As in String.replace, "$12" is group 1 and a "2" unless there are twelve groups.
      const used: string = Number(digits) < match.length ? digits : digits[0];
      const group = Number(used);
      return group > 0 && group < match.length ? (match[group] ?? "") + digits.slice(used.length) : token;
    });
  }
}
