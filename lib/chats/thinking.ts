// Some models write their reasoning into the reply's text, between tags.

export interface Thinking {
  reasoning: string;
  answer: string;
  /** The closing tag has not come. */
  open: boolean;
}

const OPENING = /^\s*<(think|thinking|thought|reasoning)>/i;
/** Some chat templates supply the opening tag themselves, so the model writes only this, on a line of its own. */
const LONE_CLOSING = /^<\/think>[^\S\n]*$/m;

/** A tag counts only at the start, so that a reply can still speak of one. */
export function splitThinking(text: string): Thinking | undefined {
  const opening = OPENING.exec(text);
  const closing = (opening ? new RegExp(`</${opening[1]}>`, "i") : LONE_CLOSING).exec(text);
  if (!opening && (!closing || /<think>|```/.test(text.slice(0, closing.index)))) return undefined;
  return {
    reasoning: text.slice(opening?.[0].length, closing?.index).trim(),
    answer: closing ? text.slice(closing.index + closing[0].length).trimStart() : "",
    open: !closing,
  };
}

export function withoutThinking(text: string): string {
  return splitThinking(text)?.answer ?? text;
}
