import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { badRequest } from "./errors";

/** A text file's content, without its byte-order mark. */
export function decodeText(bytes: Uint8Array, declared = "utf-8"): string {
  try {
    const text = new TextDecoder(getBOMEncoding(bytes) ?? declared, { fatal: true }).decode(bytes);
    if (!text.includes("\0")) return text;
  } catch {}
  throw badRequest("It is not UTF-8 text. Save it with the encoding UTF-8, and try again.");
}

/**
 * Source as it runs: without a byte-order mark, carriage returns, or a Markdown code fence that was
 * copied along with it. Each line keeps its number.
 */
export function runnable(source: string): string {
  const lines = source.replace(/^\uFEFF+/, "").split(/\r\n?|\n/);
  const first = lines.findIndex((line) => line.trim());
  const last = lines.findLastIndex((line) => line.trim());
  if (/^\s*(`{3,}|~{3,})[^`]*$/.test(lines[first] ?? "")) lines[first] = "";
  if (/^\s*(`{3,}|~{3,})\s*$/.test(lines[last] ?? "")) lines[last] = "";
  return lines.join("\n");
}

/** The same without the empty lines at either end. */
export function tidy(source: string): string {
  const text = runnable(source);
  const start = text.lastIndexOf("\n", text.search(/\S/)) + 1;
  return `${text.slice(start).trimEnd()}\n`;
}
