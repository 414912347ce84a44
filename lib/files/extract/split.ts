const LENGTH = 1000;
/** From best to worst: between paragraphs, lines that end a sentence, sentences, lines, words. */
const BREAKS = [/\n\n/g, /[.!?。！？]\n/g, /[.!?] |[。！？]/g, /\n/g, /[\s，；、]/g];

/** A filter that hides keys sees one chunk at a time, and would not know half of one. */
const PEM_BLOCK = /-----BEGIN [A-Z ]{1,40}-----(?:[^-]|-(?!-)){1,8000}-----END [A-Z ]{1,40}-----/g;

/** Chunks that, joined again, are the text. */
export function split(text: string): string[] {
  const chunks: string[] = [];
  const blocks = text.matchAll(PEM_BLOCK);
  let block = blocks.next().value;
  let at = 0;
  while (text.length - at > LENGTH * 1.2) {
    const window = text.slice(at + LENGTH / 2, at + LENGTH);
    const found = BREAKS.map((pattern) => [...window.matchAll(pattern)].at(-1)).find(Boolean);
    const length = found ? found.index + found[0].length : window.replace(/[\ud800-\udbff]$/, "").length;
    let end = at + LENGTH / 2 + length;
    for (; block && block.index < end; block = blocks.next().value)
      end = Math.max(end, block.index + block[0].length);
    chunks.push(text.slice(at, end));
    at = end;
  }
  return [...chunks, text.slice(at)];
}
