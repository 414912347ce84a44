// The server's messages are in English, for API callers and logs, and some are stored. A browser translates
// them by their wording. In a catalogue, `{0}`, `{1}` and so on stand for the parts that vary.

import { escapeRegExp } from "@/lib/core/regexp";

const MAX_LENGTH = 2000;

/** Text that the catalogue does not have, such as a provider's or a filter's own, stays as it is. */
export function translator(catalogue: Record<string, string>): (text: string) => string {
  const exact = new Map(Object.entries(catalogue));
  const fixedLength = (template: string): number => template.replace(/\{\d\}/g, "").length;
  const templates = [...exact]
    .filter(([english]) => /\{\d\}/.test(english))
    .sort(([a], [b]) => fixedLength(b) - fixedLength(a))
    .map(([english, translated]) => {
      const pieces = english.split(/\{\d\}/).map(escapeRegExp);
      return { pattern: new RegExp(`^${pieces.join("(.*?)")}$`), translated };
    });

  function translateLine(line: string): string {
    if (exact.has(line) || line.length > MAX_LENGTH) return exact.get(line) ?? line;
    for (const { pattern, translated } of templates) {
      const parts = pattern.exec(line);
      if (parts) return translated.replace(/\{(\d)\}/g, (_, i) => translateLine(parts[Number(i) + 1] ?? ""));
    }
    // Several messages may have been joined, or one put behind a field's name.
    const joint = /(?<=[.;:]) /.exec(line);
    return joint
      ? `${translateLine(line.slice(0, joint.index))} ${translateLine(line.slice(joint.index + 1))}`
      : line;
  }
  return (text) => text.split("\n").map(translateLine).join("\n");
}
