const LENGTH = 1000;
/** From best to worst: between paragraphs, lines that end a sentence, sentences, lines, words. */
const BREAKS = [/\n\n/g, /[.!?。！？]\n/g, /[.!?] |[。！？]/g, /\n/g, /[\s，；、]/g];

/** Chunks that, joined again, are the text. */
export function split(text: string): string[] {
  const chunks: string[] = [];
  let at = 0;
  while (text.length - at > LENGTH * 1.2) {
    const window = text.slice(at + LENGTH / 2, at + LENGTH);
    const found = BREAKS.map((pattern) => [...window.matchAll(pattern)].at(-1)).find(Boolean);
    const length = found ? found.index + found[0].length : window.replace(/[\ud800-\udbff]$/, "").length;
    chunks.push(text.slice(at, at + LENGTH / 2 + length));
    at += LENGTH / 2 + length;
  }
  return [...chunks, text.slice(at)];
}
