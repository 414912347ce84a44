import { LIMITS } from "@/lib/core/limits";
import type { ToolOutput } from "./types";

const IMAGE = /^data:image\/[\w.+-]+;base64,/;
/**
 * Where to cut, best first: half of a secret would get past a filter that looks for the whole.
 * A card's number has spaces in it, and compact JSON has none at all.
 */
const BREAKS = [/\n[^\n]*$/, /[,;"][^,;"]*$/, /(?<=\D)\s(?:\S|(?<=\d)\s)*$/, /\s\S*$/];

/** What the model reads, and the images that the user sees. */
export function toResult({ value, unsent, images = [] }: ToolOutput): { text: string; images: string[] } {
  const isImage = typeof value === "string" && IMAGE.test(value);
  const all = isImage ? [...images, value] : images;
  const text =
    value == null || isImage ? "" : typeof value === "string" ? value : JSON.stringify(value, null, 2);
  const note = all.length
    ? `[The result has ${all.length === 1 ? "an image" : "images"}, which only the user can see.]`
    : "";
  return { text: [cut(text, unsent), note].filter(Boolean).join("\n"), images: all };
}

export function cut(text: string, unsent = 0): string {
  if (text.length <= LIMITS.toolResultLength) return text;
  const tail = text.slice(LIMITS.toolResultLength - 200, LIMITS.toolResultLength);
  const end = BREAKS.map((place) => tail.search(place)).find((at) => at !== -1) ?? -1;
  const kept = text
    .slice(0, LIMITS.toolResultLength - (end === -1 ? 0 : 200 - end))
    .replace(/[\ud800-\udbff]$/, "");
  return `${kept}\n[Truncated: ${text.length + unsent - kept.length} more characters were cut from this result.]`;
}
