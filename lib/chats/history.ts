// Many inlets clean only the last message. So where inlets took something out of a user's text, their
// version is saved, and takes the original's place whenever a later turn's inlets would let it through.
import { mapText, textOf } from "@/lib/sdk/messages";
import type { Message } from "@/lib/sdk/types";
import { countWords, type EarlierText, removedWords, withoutWords } from "@/lib/turn/removed-words";

/** A shorter original turns up inside other text by chance. */
const DISTINCTIVE_LENGTH = 12;
/** So it counts only as a line of its own, which may have a label such as `user: `, or in quotation marks. */
const SHORT_QUOTE = new RegExp(
  `(?<=^\\w{1,20}: |^(?!\\w{1,20}: )).{1,${DISTINCTIVE_LENGTH}}$|(?<=")[^"]{1,${DISTINCTIVE_LENGTH}}(?=")`,
  "gm",
);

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
  const texts = users.map(textOf);
  const aligned = isAligned(texts, earlier, current);
  const originals = new Set(earlier.map(({ original }) => original));
  const latest = aligned ? users.at(-1) : findLatest(messages, current, originals);
  if (latest && currentBefore !== undefined)
    setText(latest, reconcile(current, currentBefore, textOf(latest)));

  const cleaned = earlier.filter((text): text is Required<EarlierText> => text.filtered !== undefined);
  if (!cleaned.length) return textOf(latest);
  const byOriginal = new Map(cleaned.map((text) => [text.original, text]));
  const safe = new Set([...earlier.map(({ original, filtered }) => filtered ?? original), current]);
  let sourceOf: ((text: string) => EarlierText | undefined) | undefined;

  for (const [i, message] of users.entries()) {
    const text = textOf(message);
    if (message === latest && (aligned || !byOriginal.has(text) || text === current)) continue;
    let source = aligned ? earlier[i] : byOriginal.get(text);
    if (!source && !safe.has(text)) {
      sourceOf ??= sourceFinder(earlier);
      source = sourceOf(text);
    }
    // A long original that is quoted whole is replaced below, with any others in the same message.
    const quoted =
      source &&
      source.original.length >= DISTINCTIVE_LENGTH &&
      (text.includes(source.original) || text.includes(inJson(source.original)));
    if (source?.filtered !== undefined && (!quoted || text === source.original))
      setText(message, reconcile(source.original, source.filtered, text));
  }

  // An inlet may also have folded earlier messages into another one.
  const replaceQuotes = quoteReplacer(cleaned);
  mapText(
    messages.filter(({ role }) => role !== "assistant"),
    (text) => (safe.has(text) ? text : replaceQuotes(text)),
  );
  return textOf(latest);
}

/** Whether each user message is still in its place. An inlet may drop one and add another. */
function isAligned(texts: string[], earlier: EarlierText[], current: string): boolean {
  const expected = [...earlier.map(({ original }) => original), current];
  const known = new Set(expected);
  const [text = "", previous = ""] = [texts.at(-2), expected.at(-2)];
  // This turn's text has moved up, if a message was added after it.
  if (!text.includes(previous) && sharedWords(text, current) > sharedWords(text, previous)) return false;
  return (
    texts.length === expected.length && texts.every((text, i) => text === expected[i] || !known.has(text))
  );
}

/** The messages after the last reply that has a user's message behind it. An inlet may have added a reply at the end. */
export function sinceLastReply(messages: Message[]): Message[] {
  const last = messages.findLastIndex(({ role }) => role === "user");
  const reply = messages.findLastIndex(({ role }, i) => role === "assistant" && i < last);
  return messages.slice(reply + 1);
}

/** This turn's message: of the user's messages since the last reply, the one most like `current`. */
function findLatest(messages: Message[], current: string, originals: Set<string>): Message | undefined {
  let best: { message: Message; shared: number } | undefined;
  for (const message of sinceLastReply(messages)) {
    const text = textOf(message);
    const isEarlier = text !== current && originals.has(text);
    if (message.role !== "user" || isEarlier) continue;
    const shared = sharedWords(current, text);
    if (!best || shared >= best.shared) best = { message, shared };
  }
  return best?.message;
}

/** Makes a search for the earlier text that a message is an edit of. One that an inlet added has none. */
function sourceFinder(earlier: EarlierText[]): (text: string) => EarlierText | undefined {
  const holders = new Map<string, number[]>();
  const sizes = earlier.map(({ original }, i) => {
    const words = countWords(original);
    for (const word of words.keys()) addTo(holders, word, i);
    return words.size;
  });
  return (text) => {
    const words = countWords(text);
    const counts = new Uint32Array(earlier.length);
    for (const word of words.keys())
      for (const i of holders.get(word) ?? []) counts[i] = (counts[i] ?? 0) + 1;
    let best = { at: -1, likeness: 0 };
    for (const [at, size] of sizes.entries()) {
      const shared = counts[at] ?? 0;
      const likeness = shared / (size + words.size);
      if (shared && shared * 2 >= Math.min(size, words.size) && likeness >= best.likeness)
        best = { at, likeness };
    }
    return earlier[best.at];
  };
}

/** Makes a function that puts saved versions in place of the originals in a text, plain or inside JSON. */
function quoteReplacer(cleaned: Required<EarlierText>[]): (text: string) => string {
  const saved = new Map<string, string>();
  for (const { original, filtered } of cleaned)
    saved.set(inJson(original), inJson(filtered)).set(original, filtered);
  // Longest first: replacing the start of an original would leave the rest of it in place.
  const byStart = new Map<string, string[]>();
  for (const original of [...saved.keys()].sort((a, b) => b.length - a.length)) {
    if (original.length >= DISTINCTIVE_LENGTH)
      addTo(byStart, original.slice(0, DISTINCTIVE_LENGTH), original);
  }
  const short = (text: string): string => text.replace(SHORT_QUOTE, (quote) => saved.get(quote) ?? quote);

  return (text) => {
    let output = "";
    let done = 0;
    for (let at = 0; at < text.length; at = Math.max(at + 1, done)) {
      const found = byStart
        .get(text.slice(at, at + DISTINCTIVE_LENGTH))
        ?.find((one) => text.startsWith(one, at));
      if (found === undefined) continue;
      output += short(text.slice(done, at)) + saved.get(found);
      done = at + found.length;
    }
    return output + short(text.slice(done));
  };
}

function inJson(text: string): string {
  return JSON.stringify(text).slice(1, -1);
}

function sharedWords(a: string, b: string): number {
  const words = countWords(a);
  return [...countWords(b).keys()].filter((word) => words.has(word)).length;
}

function addTo<T>(lists: Map<string, T[]>, key: string, item: T): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}

/** `fresh` is a later inlet's edit of `original`. It stands unless it brings back what `saved` removed. */
function reconcile(original: string, saved: string, fresh: string): string {
  // Text that was only added around the original stays, where it is plain which part is the original.
  const around = fresh.split(original);
  if (around.length === 2) return around.join(saved);
  const [inOriginal, inSaved, inFresh] = [countWords(original), countWords(saved), countWords(fresh)];
  const count = (words: Map<string, number>, word: string): number => words.get(word) ?? 0;
  const bringsBack = [...inOriginal].some(
    ([word, n]) => Math.min(n, count(inFresh, word)) > count(inSaved, word),
  );
  if (!bringsBack) return fresh;
  // Neither edit may be undone, so the saved version also loses the words that the fresh one removed.
  return withoutWords(saved, removedWords([{ original, filtered: fresh }]));
}

function setText(message: Message, text: string): void {
  if (text === textOf(message)) return;
  const others = Array.isArray(message.content)
    ? message.content.filter((part) => part.text === undefined)
    : [];
  message.content = others.length ? [{ type: "text", text }, ...others] : text;
}
