// The words that text is found by. A change here needs all files to be indexed again.
import { stemmer } from "stemmer";

const COMMON = new Set(
  `a about an and any are as at be been but by can could did do does for from had has have he her his how i if in
  into is it its me my no not of on or our please s she should so t tell than that the their them then there these
  they this those to us was we were what when where which who whom why will with would you your
  的 了 是 在 和 吗 呢 吧 啊 么 什 我 你 这 那 个 有 请 什么 怎么 如何 请问`.split(/\s+/),
);

const UNSPACED = String.raw`\p{sc=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Hangul}\p{sc=Thai}`;
const RUNS = new RegExp(
  String.raw`((?:(?=[\p{L}\p{M}])[${UNSPACED}])+)|(?:(?![${UNSPACED}])[\p{L}\p{N}\p{M}])+`,
  "gu",
);
const MAX_LENGTH = 64;

/**
 * English words by their stems. Scripts without spaces are taken by single characters and by pairs,
 * because a dictionary would cut a question and its answer differently.
 */
export function termsIn(text: string): string[] {
  return wordsIn(text).map(stemOf);
}

export function stemOf(word: string): string {
  return /^[a-z]+$/.test(word) ? stemmer(word) : word;
}

/** The same, with English words as they are written. */
export function wordsIn(text: string): string[] {
  const plain = text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f\u00ad]/g, "")
    .normalize("NFC")
    .toLowerCase();
  const terms: string[] = [];
  for (const [run, unspaced] of plain.matchAll(RUNS)) {
    const characters = unspaced ? [...run] : [];
    const pieces = unspaced
      ? [...characters, ...characters.slice(1).map((one, i) => characters[i] + one)]
      : [run];
    for (const piece of pieces) {
      if (!COMMON.has(piece) && piece.length <= MAX_LENGTH) terms.push(piece);
    }
  }
  return terms;
}

/** One Chinese character says less than a word does. */
export function weightOf(term: string): number {
  return /^\p{L}$/u.test(term) ? 0.3 : 1;
}
