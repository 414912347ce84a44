// A value that is too large is refused here. Sending it would use up the host's memory, and fail its other turns.

export class TooLarge extends Error {
  constructor(readonly limit: number) {
    super(`The value is longer than ${limit} characters.`);
  }
}

/** Gives `text` back if it is within the limit. */
export function within(limit: number, text: string): string {
  if (text.length > limit) throw new TooLarge(limit);
  return text;
}
