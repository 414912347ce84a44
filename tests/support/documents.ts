import { strToU8, zipSync } from "fflate";
import { PDFDocument, PDFHexString, PDFName, PDFString } from "pdf-lib";

/** A PDF with these texts as its pages. */
export async function pdf(...pages: string[]): Promise<Buffer> {
  const document = await PDFDocument.create();
  for (const text of pages)
    document.addPage().drawText(text, { x: 30, y: 800, size: 9, lineHeight: 11, maxWidth: 530 });
  return Buffer.from(await document.save());
}

/** A PDF whose font is not embedded and is read through one of Adobe's character maps, as many Chinese ones are. */
export async function chinesePdf(text: string): Promise<Buffer> {
  const document = await PDFDocument.create();
  const { context } = document;
  const CIDSystemInfo = { Registry: PDFString.of("Adobe"), Ordering: PDFString.of("GB1"), Supplement: 2 };
  const FontDescriptor = { Type: "FontDescriptor", FontName: "STSong-Light", Flags: 6 };
  const descendant = {
    Type: "Font",
    Subtype: "CIDFontType0",
    BaseFont: "STSong-Light",
    CIDSystemInfo,
    FontDescriptor,
  };
  const font = context.obj({
    Type: "Font",
    Subtype: "Type0",
    BaseFont: "STSong-Light",
    Encoding: "UniGB-UCS2-H",
    DescendantFonts: [descendant],
  });
  const { node } = document.addPage();
  node.setFontDictionary(PDFName.of("F1"), context.register(font));
  const hex = Buffer.from(text, "utf16le").swap16().toString("hex");
  node.addContentStream(context.register(context.stream(`BT /F1 12 Tf 30 800 Td <${hex}> Tj ET`)));
  return Buffer.from(await document.save());
}

/** A PDF that asks for a password. */
export async function lockedPdf(): Promise<Buffer> {
  const document = await PDFDocument.create();
  document.addPage();
  const [hash, id] = [PDFHexString.of("ab".repeat(32)), PDFHexString.of("cd".repeat(16))];
  const { context } = document;
  context.trailerInfo.Encrypt = context.register(
    context.obj({ Filter: "Standard", V: 1, R: 2, P: -4, O: hash, U: hash }),
  );
  context.trailerInfo.ID = context.obj([id, id]);
  return Buffer.from(await document.save({ useObjectStreams: false }));
}

/** A Word document with a paragraph and a table of one row. */
export function docx(paragraph: string, cells: string[]): Buffer {
  const p = (text: string): string => `<w:p><w:r><w:t>${text}</w:t></w:r></w:p>`;
  const table = `<w:tbl><w:tr>${cells.map((cell) => `<w:tc>${p(cell)}</w:tc>`).join("")}</w:tr></w:tbl>`;
  const xml = `<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body>${p(paragraph)}${table}</w:body></w:document>`;
  return Buffer.from(zipSync({ "word/document.xml": strToU8(xml) }));
}

export const PNG = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==",
  "base64",
);

/** Paragraphs that make a file too long to be sent whole. */
export const FILLER = Array.from(
  { length: 40 },
  (_, i) => `${`The company reviews its policy on item ${i} each year. `.repeat(15)}\n\n`,
).join("");
