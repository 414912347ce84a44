// Many inlets clean only the last message. So where inlets took something out of a user's text, their
// version is saved, and takes the original's place whenever a later turn's inlets would let it through.
import { mapText, textOf } from "@/lib/sdk/messages";
import type { Message } from "@/lib/sdk/types";

export interface EarlierText {
  original: string;
  /** The inlets' version, if they removed or replaced anything. */
  filtered?: string;
}

/** A shorter original turns up inside other text by chance. */
const DISTINCTIVE_LENGTH = 12;
const WORD = /\p{Script=Han}|(?:(?!\p{Script=Han})[\p{L}\p{N}])+/gu;

/**
 * Puts saved versions into `messages`, as the inlets left them, in place. `earlier` has the user's
 * earlier texts in order, and the last argument this turn's. Returns what the inlets made of that.
 */
export function restoreFilteredHistory(
  messages: Message[],
  earlier: EarlierText[],
  { original: current, filtered: currentBefore }: EarlierText,
): string {
  const users = messages.filter(({ role }) => role === "user");
  const aligned = users.length === earlier.length + 1;
  const originals = new Set(earlier.map(({ original }) => original));
  const candidates = users.filter((message, i) => i === users.length - 1 || !originals.has(textOf(message)));
  const latest = aligned ? users.at(-1) : closest(candidates, textOf, current);
  if (latest && currentBefore !== undefined)
    setText(latest, reconcile(current, currentBefore, textOf(latest)));

  const cleaned = earlier.filter((text): text is Required<EarlierText> => text.filtered !== undefined);
  const byOriginal = new Map(cleaned.map((text) => [text.original, text.filtered]));
  const safe = new Set([...earlier.map(({ original, filtered }) => filtered ?? original), current]);

  for (const [i, message] of cleaned.length ? users.entries() : []) {
    const text = textOf(message);
    const filtered = byOriginal.get(text);
    if (message === latest && (aligned || filtered === undefined || text === current)) continue;
    if (filtered !== undefined) setText(message, filtered);
    else if (!safe.has(text)) {
      const source = aligned ? earlier[i] : closest(earlier, ({ original }) => original, text);
      if (source?.filtered !== undefined) setText(message, reconcile(source.original, source.filtered, text));
    }
  }

  // An inlet may also have folded earlier messages into another one.
  const quotable = cleaned.filter(({ original }) => original.length >= DISTINCTIVE_LENGTH);
  mapText(quotable.length ? messages.filter(({ role }) => role !== "assistant") : [], (text) =>
    safe.has(text)
      ? text
      : quotable.reduce((all, { original, filtered }) => all.split(original).join(filtered), text),
  );
  return textOf(latest);
}

/** `fresh` is a later inlet's edit of `original`. It stands unless it brings back what `saved` removed. */
function reconcile(original: string, saved: string, fresh: string): string {
  if (fresh === original) return saved;
  const [inOriginal, inSaved, inFresh] = [countWords(original), countWords(saved), countWords(fresh)];
  const count = (words: Map<string, number>, word: string): number => words.get(word) ?? 0;
  const bringsBack = [...inOriginal].some(
    ([word, n]) => Math.min(n, count(inFresh, word)) > count(inSaved, word),
  );
  if (!bringsBack) return fresh;
  // Neither edit may be undone, so the saved version also loses the words that the fresh one removed.
  return saved.replace(WORD, (word) => {
    const key = word.toLowerCase();
    return count(inFresh, key) < count(inOriginal, key) ? "…" : word;
  });
}

function countWords(text: string): Map<string, number> {
  const counts = new Map<string, number>();
  for (const word of text.toLowerCase().match(WORD) ?? []) counts.set(word, (counts.get(word) ?? 0) + 1);
  return counts;
}

/** The item whose text has the most words in common with `text`; of equals, the last. */
function closest<T>(items: T[], textIn: (item: T) => string, text: string): T | undefined {
  if (items.length < 2) return items[0];
  const words = countWords(text);
  let best: { item: T; shared: number } | undefined;
  for (const item of items) {
    const shared = [...countWords(textIn(item)).keys()].filter((word) => words.has(word)).length;
    if (!best || shared >= best.shared) best = { item, shared };
  }
  return best?.item;
}

function setText(message: Message, text: string): void {
  if (text === textOf(message)) return;
  const others = Array.isArray(message.content)
    ? message.content.filter((part) => part.text === undefined)
    : [];
  message.content = others.length ? [{ type: "text", text }, ...others] : text;
}
