import type { Chunk } from "./types";

const attribute = (text: string): string =>
  text.replace(/[&"<>\n]/g, (character) => ENTITIES[character] ?? " ");
const ENTITIES: Record<string, string> = { "&": "&amp;", '"': "&quot;", "<": "&lt;", ">": "&gt;" };

/**
 * Chunks as `<source>` tags, one to a line, which become the reply's citations. Each file has one number,
 * counted from `first`. A chunk can neither close its tag nor open another; the rest of it stays as it is.
 */
export function sourceTags(chunks: Chunk[], first = 1): string {
  const files = [...new Set(chunks.map(({ fileId }) => fileId))];
  return chunks
    .map(({ fileId, name, resource, text }) => {
      const where = `resource-id="${attribute(resource.id)}" resource-type="${attribute(resource.type)}"`;
      return `<source id="${first + files.indexOf(fileId)}" name="${attribute(name)}" ${where}>${text.replace(/<(?=\s*(?:\/\s*)?source)/gi, "&lt;")}</source>`;
    })
    .join("\n");
}

export interface SourceTag {
  number: number;
  name: string;
  resourceId: string;
  text: string;
}

export function readSourceTags(text: string): SourceTag[] {
  return text
    .split(/<\/source\s*>/i)
    .slice(0, -1)
    .flatMap((piece) => {
      const [, attributes, inner = ""] =
        /^<source\s([^>]*)>([\s\S]*)/.exec(piece.slice(piece.lastIndexOf("<source"))) ?? [];
      if (attributes === undefined) return [];
      const read = (name: string): string =>
        Object.entries(ENTITIES).reduceRight(
          (value, [character, entity]) => value.replaceAll(entity, character),
          new RegExp(`(?:^|\\s)${name}=(["'])(.*?)\\1`, "s").exec(attributes.slice(0, 2000))?.[2] ?? "",
        );
      return {
        number: Number(read("id")) || 0,
        name: read("name"),
        resourceId: read("resource-id"),
        text: inner.trim(),
      };
    });
}
