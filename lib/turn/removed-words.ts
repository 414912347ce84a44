// The words that filters have kept from a model, for telling when they come back by another way.

export interface EarlierText {
  original: string;
  /** The inlets' version, if they removed or replaced anything. */
  filtered?: string;
}

const WORD = /\p{Script=Han}|(?:(?!\p{Script=Han})[\p{L}\p{N}])+/gu;

export function countWords(text: string): Map<string, number> {
  const counts = new Map<string, number>();
  for (const word of text.toLowerCase().match(WORD) ?? []) counts.set(word, (counts.get(word) ?? 0) + 1);
  return counts;
}

/** Whether a filter has put words into a reply that the inlets had kept from the model, as one that masks and unmasks does. */
export function restoresRemoved(texts: EarlierText[], fromModel: string, shown: string): boolean {
  if (fromModel === shown) return false;
  const [before, after] = [countWords(fromModel), countWords(shown)];
  return [...removedWords(texts)].some((word) => (after.get(word) ?? 0) > (before.get(word) ?? 0));
}

/** In lower case, the words that the inlets took out of these texts. */
export function removedWords(texts: EarlierText[]): Set<string> {
  return new Set(
    texts.flatMap(({ original, filtered = original }) => {
      if (filtered === original) return [];
      const kept = countWords(filtered);
      return [...countWords(original)].flatMap(([word, n]) => (n > (kept.get(word) ?? 0) ? word : []));
    }),
  );
}

export function withoutWords(text: string, words: Set<string>): string {
  return text.replace(WORD, (word) => (words.has(word.toLowerCase()) ? "…" : word));
}
