// What can be told from a function's source without running it.
import { SluiceError } from "@/lib/core/errors";
import { LIMITS, megabytes } from "@/lib/core/limits";
import type { Language } from "@/lib/hosts/protocol";

export function refuseLargeSource(source: string): void {
  if (new Blob([source]).size <= LIMITS.functionSourceBytes) return;
  throw new SluiceError(
    413,
    "source_too_large",
    `The source is larger than the limit of ${megabytes(LIMITS.functionSourceBytes)}.`,
  );
}

/** The surest signs count first, because a prompt in either language may quote code in the other. */
export function detectLanguage(source: string): Language {
  if (/^(import .*|\}) from ["']sluice["']/m.test(source)) return "typescript";
  if (/^class (Filter|Pipe|Action|Tools)(\(.*\))?:/m.test(source)) return "python";
  const defaultExport = /(^|[;}])[^\S\n]*export\s*(default\b|\{[^{}]*\bas\s+default\b)/m;
  return defaultExport.test(source) ? "typescript" : "python";
}

/** The `key: value` lines of a docstring whose quotes are alone on the source's first line. */
export function frontmatter(source: string): Record<string, string> {
  const [, text = ""] = /^\s*"""[^\S\n]*\n((?:(?!.*""").*\n)*)/.exec(source) ?? [];
  return Object.fromEntries(
    [...text.matchAll(/^[^\S\n]*([a-z_]+):(.*)/gim)].map(([, key, value]) => [key, value?.trim()]),
  );
}

/** The `title` or `description` of a docstring's frontmatter or of `defineFilter`, to fill a form with. */
export function declared(source: string, key: "title" | "description"): string | undefined {
  const written = frontmatter(source)[key];
  if (written) return written;
  const definition = source.slice(Math.max(0, source.search(/export\s+default/)));
  return new RegExp(`^(?:export\\s+default[^{\\n]*\\{ ?|\\t| {2}| {4})${key}:\\s*(["'\`])(.+?)\\1`, "m").exec(
    definition,
  )?.[2];
}

/** An id made from a name, or an empty string if the name has no letters or digits. */
export function idFrom(name: string): string {
  const words = name.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  return words
    .join("_")
    .replace(/^(?=\p{N})/u, "_")
    .slice(0, 100);
}
