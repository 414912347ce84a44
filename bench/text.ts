// Made-up text, the same in every run.

const VOCABULARY = 50_000;

let seed = 1;
function random(): number {
  seed = (seed * 48271) % 2147483647;
  return seed / 2147483647;
}

/** Made-up words that are as common as real ones, by Zipf's law, from the 50th commonest on. */
const word = (): string => `w${Math.floor(50 * (VOCABULARY / 50) ** random()).toString(36)}x`;

export function words(count: number): string {
  return Array.from({ length: count }, word).join(" ");
}

/** About 700 characters of Markdown: a heading, prose, a list, and in turn code, a table or maths. */
export function section(i: number): string {
  const extra = [
    `\`\`\`ts\n${`const ${word()} = await run("${word()}", ${i});\n`.repeat(5)}\`\`\``,
    `| a | b |\n| - | - |\n${`| ${word()} | ${i} |\n`.repeat(5).trim()}`,
    `$$\n\\sum_{k=1}^{${i}} \\frac{1}{k^2}\n$$`,
  ][i % 3];
  return `## ${words(3)}\n\n${words(60)} **${word()}** ${words(15)}.\n\n- ${words(8)}\n- ${words(8)}\n\n${extra}\n\n`;
}
