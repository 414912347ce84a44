import { fileURLToPath } from "node:url";
import { decodeText } from "../../core/text";

export interface Page {
  /** From 1, where the format has pages. */
  page?: number;
  text: string;
}

const KINDS = "Sluice reads PDF, DOCX, HTML and text files, and PNG, JPEG, GIF and WebP images.";

/** A file's text. Throws why there is none, in words for the person who sent it. */
export async function pagesOf(name: string, bytes: Buffer): Promise<Page[]> {
  const pages = (await read(name, bytes))
    .map(({ page, text }) => ({ page, text: tidy(text) }))
    .filter(({ text }) => text);
  if (!pages.length) throw new Error("It is empty: it has no text.");
  return pages.map(({ page, text }) => ({ page, text: `${text}\n\n` }));
}

/** Without what PostgreSQL's text cannot hold, and with one kind of line end. */
function tidy(text: string): string {
  return text
    .replace(/\r\n?/g, "\n")
    .replace(/\p{Surrogate}/gu, "\uFFFD")
    .replaceAll("\0", "")
    .normalize()
    .trim();
}

/** By how the bytes begin, because names are often wrong. */
async function read(name: string, bytes: Buffer): Promise<Page[]> {
  const start = bytes.toString("latin1", 0, 1024);
  if (!bytes.length) return [];
  if (start.trimStart().startsWith("%PDF-") || (/\.pdf$/i.test(name) && start.includes("%PDF-")))
    return readPdf(bytes);
  if (start.startsWith("PK\x03\x04")) return [{ text: await readDocx(name, bytes) }];
  if (start.startsWith("\xd0\xcf\x11\xe0")) {
    const encrypted = bytes.includes(Buffer.from("EncryptedPackage", "utf16le"));
    throw new Error(
      encrypted
        ? "It is encrypted. Save it without a password."
        : "It is in an old Office format. Save it as DOCX, PDF or CSV.",
    );
  }
  if (start.startsWith("{\\rtf"))
    throw new Error("It is in Rich Text Format. Save it as DOCX, PDF or plain text.");
  if (/\.(pdf|docx)$/i.test(name)) throw new Error("It is damaged, or is not what its name says.");
  if (/\.(heic|avif|tiff?|bmp|png|jpe?g|gif|webp|mp[34]|mov|wav|gz|exe)$/i.test(name))
    throw new Error(`It is damaged, or of a kind that is not supported. ${KINDS}`);
  if (!/\.x?html?$/i.test(name)) return [{ text: decodeText(bytes) }];
  return [
    {
      text: await readHtml(decodeText(bytes, /<meta[^>]+charset=["']?(?!utf-?16)([\w-]+)/i.exec(start)?.[1])),
    },
  ];
}

async function readPdf(bytes: Buffer): Promise<Page[]> {
  // Version 4 is the last that runs on Node 20.
  const { getDocument } = await import("pdfjs-dist/legacy/build/pdf.mjs");
  // Many Chinese PDFs cannot be read without the character maps.
  const cMapUrl = fileURLToPath(new URL("cmaps/", import.meta.resolve("pdfjs-dist/package.json")));
  const text = await getDocument({ data: new Uint8Array(bytes), cMapUrl, isEvalSupported: false })
    .promise.then(async (pdf) => {
      const texts: string[] = [];
      while (texts.length < pdf.numPages) {
        const page = await pdf.getPage(texts.length + 1);
        const { items } = await page.getTextContent();
        texts.push(items.map((item) => ("str" in item ? item.str + (item.hasEOL ? "\n" : "") : "")).join(""));
        page.cleanup();
      }
      return texts;
    })
    .catch(({ name }: Error) => {
      throw new Error(
        name === "PasswordException"
          ? "It is encrypted. Save it without a password."
          : "It is damaged, and cannot be opened as a PDF.",
      );
    });
  if (!text.some((page) => page.trim()))
    throw new Error("It has no text, and may be a scan. Run text recognition (OCR) on it first.");
  // So that the model does not take the rest for all of it.
  return text.map((page, i) => ({ page: i + 1, text: page.trim() ? page : "[No text: blank, or a scan]" }));
}

async function readDocx(name: string, buffer: Buffer): Promise<string> {
  const { default: mammoth } = await import("mammoth");
  // By way of HTML, which keeps tables' rows together. Pictures are left out.
  const convertImage = mammoth.images.imgElement(async () => ({ src: "" }));
  const { value } = await mammoth.convertToHtml({ buffer }, { convertImage }).catch(() => {
    throw new Error(
      /\.docx$/i.test(name)
        ? "It is damaged, and cannot be opened as a Word document."
        : `It is of a kind that is not supported. ${KINDS}`,
    );
  });
  return readHtml(value);
}

async function readHtml(html: string): Promise<string> {
  const { convert } = await import("html-to-text");
  return convert(html, {
    wordwrap: false,
    limits: { maxInputLength: undefined },
    formatters: {
      cell(element, walk, builder) {
        walk(element.children, builder);
        builder.addInline(" | ");
      },
    },
    selectors: [
      { selector: "a", options: { ignoreHref: true } },
      { selector: "img", format: "skip" },
      ...["tr", "dt", "dd", "summary", "details", "figcaption", "caption", "address"].map((selector) => ({
        selector,
        format: "block",
        options: { leadingLineBreaks: 1, trailingLineBreaks: 1 },
      })),
      ...["td", "th"].flatMap((cell) => [
        { selector: cell, format: "cell" },
        { selector: `${cell} > p`, format: "inline" },
      ]),
      ...[1, 2, 3, 4, 5, 6].map((level) => ({ selector: `h${level}`, options: { uppercase: false } })),
    ],
  });
}
