import { createHmac } from "node:crypto";
import { type Context, defineFilter, mapText, replaceInStream, z } from "sluice";

const digitsIn = (text: string): string => text.replace(/\D/g, "");

function passesLuhn(text: string): boolean {
  const digits = [...digitsIn(text)].reverse().map(Number);
  const sum = digits.reduce((total, digit, i) => total + (i % 2 ? (digit * 2) % 9 || digit : digit), 0);
  return digits.length >= 13 && digits.length <= 19 && sum % 10 === 0;
}

function isIban(text: string): boolean {
  const plain = text.replaceAll(" ", "");
  const number = [...plain.slice(4), ...plain.slice(0, 4)].map((sign) => Number.parseInt(sign, 36)).join("");
  return plain.length >= 15 && BigInt(number) % 97n === 1n;
}

/** A number that stands alone, or has a label glued to it: not inside a word, a decimal, a version or a price. */
const alone = (source: string): RegExp =>
  new RegExp(
    String.raw`(?=[\d+(])(?:(?<![a-z\d$€£¥]|\d\.)|(?<=tel|phone|mobile|fax|card|ssn|\b(?:id|no|wx|vx)))(?:${source})(?=(?:x|ext)\.?\d|(?![a-z\d元円]|\.\d))`,
    "gi",
  );

/** In the order that they are looked for. Each pattern starts only where a run of its characters does. */
const KINDS: [name: string, pattern: RegExp, isValid?: (text: string) => boolean][] = [
  [
    "KEY",
    /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----(?=[\s\S]{0,200}?[\w+/]{32})(?:[^-]|-(?!-)){0,20000}(?:-----END [A-Z ]{0,20}PRIVATE KEY-----)?/g,
  ],
  [
    "KEY",
    /(?<![\w-])(?:(?:sk-|[spr]k_(?:live|test)_|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|hf_|gsk_|AIza)[\w-]{16,}|A[KS]IA[A-Z\d]{16}\b|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]+)/g,
  ],
  [
    "EMAIL",
    /(?<![\p{sc=Latin}\d_.%+-]|\w')[\p{sc=Latin}\d_.%+-]+(?:'[\p{sc=Latin}\d_.%+-]{1,64}){0,2}(?:@|%40)(?!\dx\.)(?:[\p{sc=Latin}\d-]{1,63}\.){1,8}[A-Za-z]{2,24}/gu,
  ],
  ["IBAN", /(?<![a-z\d])[a-z]{2}\d\d(?: ?[a-z\d]{4}){2,7}(?: ?[a-z\d]{1,3})?(?![a-z\d])/gi, isIban],
  ["ID", alone(String.raw`[1-8]\d{5} ?(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01]) ?\d{3}[\dx]`)],
  ["CARD", alone(String.raw`(?:2[2-7]|[3-6]\d)\d\d(?:\d{9,15}|(?:[ -]\d{3,6}){2,4})`), passesLuhn],
  ["ID", alone(String.raw`(?!000|666)\d{3}([ -])\d\d\1\d{4}|(?<=(?:ssn|social security)\D{0,16})\d{9}`)],
  [
    "PHONE",
    alone(String.raw`(?:\+\d{1,3}|00[1-9]\d{0,2}(?=[ -]))(?:[ .-]?\(\d{1,4}\))?(?:[ .-]?\d){6,14}`),
    (text) => /^(00)?\d{8,15}$/.test(digitsIn(text)) && !/^\+([\d ]+\.\d+|\d{1,9})$/.test(text),
  ],
  [
    "PHONE",
    alone(
      String.raw`(?:1[ .-]?)?(?:\([2-9]\d\d\) ?\d{3}[ .-]?|[2-9]\d\d(?:[ -]\d{3}[ -]|[ .-][2-9]\d\d[ .-]))\d{4}|(?:(?:00)?86)?1[3-9]\d[ -]?\d{4}[ -]?\d{4}`,
    ),
  ],
  [
    "PHONE",
    alone(
      String.raw`\(?0[1-9]\d{0,3}\)?[ /-]?\d{3,8}(?:[ -]\d{2,5}){0,2}|0[1-9](?: \d\d){4}|(?!20[0-3]\d[01]\d)[2-9]\d\d[2-9]\d{6}`,
    ),
    (text) =>
      /^\d{10,12}$/.test(digitsIn(text)) && !/^(\d\d[/-](19|20)\d\d\D|(214748364|429496729)\d$)/.test(text),
  ],
];
const PLACEHOLDER = /\[(?:KEY|EMAIL|IBAN|ID|CARD|PHONE)_[a-p]{8,64}\]/;

/** A match may have run on into what follows, such as a card's expiry date, so it is shortened until it is valid. */
function validStart(match: string, isValid: (text: string) => boolean): string {
  let text = match;
  while (text && !isValid(text)) text = text.replace(/(^|[ -])[^ -]*$/, "");
  return text;
}

/** Text of the same length, with plain forms for wide and typographic ones, and spaces for escapes. */
function fold(text: string): string {
  return text
    .replace(/[\uff01-\uff5e\uffe5\u00a0\u2000-\u200a\u202f\u3000]/g, (sign) => sign.normalize("NFKC"))
    .replace(/[\u2010-\u2015\u2212]/g, "-")
    .replace(/\\[nrt]|%(?!40|2[BE])[\dA-F]{2}/g, (sequence) => " ".repeat(sequence.length));
}

function mask(text: string, placeholderFor: (kind: string, value: string) => string): string {
  const found: { kind: string; from: number; to: number }[] = [];
  // What one pattern has found is blanked out for the later ones.
  KINDS.reduce((rest, [kind, pattern, isValid]) => {
    let blanked = "";
    pattern.lastIndex = 0;
    for (let match = pattern.exec(rest); match; match = pattern.exec(rest)) {
      const { length } = isValid ? validStart(match[0], isValid) : match[0];
      pattern.lastIndex = match.index + (length || 1);
      if (!length) continue;
      found.push({ kind, from: match.index, to: pattern.lastIndex });
      blanked += rest.slice(blanked.length, match.index) + "#".repeat(length);
    }
    return blanked + rest.slice(blanked.length);
  }, fold(text));
  found.sort((a, b) => a.from - b.from);
  const pieces = found.map(
    ({ kind, from, to }, i) =>
      text.slice(found[i - 1]?.to ?? 0, from) + placeholderFor(kind, text.slice(from, to)),
  );
  return pieces.join("") + text.slice(found.at(-1)?.to ?? 0);
}

/** By placeholder. They belong to one turn, so a reply can get back only what its own request had. */
function valuesOf({ state }: Pick<Context, "state">): Map<string, string> {
  state.values ??= new Map();
  return state.values as Map<string, string>;
}

/** Fields that are no text, or that never reach the provider. */
const SKIPPED = ["model", "messages", "metadata", "files"];

export default defineFilter({
  title: "PII shield",
  description:
    "Hides e-mail addresses, phone, card and id numbers, IBANs and API keys from the model, and puts them back into its reply.",
  valves: z.object({
    remote_only: z.boolean().default(false).describe("Let models on local connections see everything."),
    priority: z.number().default(100).describe("Late, so that it also covers what other filters add."),
  }),

  request(body, ctx) {
    if (ctx.valves.remote_only && ctx.model.owned_by === "ollama") return;
    const values = valuesOf(ctx);
    const hide = (text: string): string =>
      mask(text, (kind, value) => {
        // The salt keeps the provider from working a placeholder out by trying likely values.
        const hex = createHmac("sha256", `${ctx.salt} ${ctx.user.id}`).update(value).digest("hex");
        // Letters, so that no later pattern takes it for a number.
        const letters = hex.replace(/\d/g, (digit) => "ghijklmnop"[Number(digit)] ?? "");
        const short = `[${kind}_${letters.slice(0, 8)}]`;
        const placeholder = (values.get(short) ?? value) === value ? short : `[${kind}_${letters}]`;
        values.set(placeholder, value);
        return placeholder;
      });
    mapText(body.messages, hide);
    // A tool is called by its name, and a file's data is no text.
    const hideIn = <T>(json: T): T =>
      JSON.parse(JSON.stringify(json), (key, value) =>
        typeof value === "string" && key !== "name" && key !== "file_data" ? hide(value) : value,
      );
    for (const message of body.messages) {
      if (typeof message.name === "string" && message.role === "user")
        message.name = hide(message.name).replace(/[[\]]/g, "");
      for (const part of Array.isArray(message.content) ? message.content : [])
        part.file &&= hideIn(part.file);
      // For the keys of its arguments.
      for (const { function: call } of message.tool_calls ?? [])
        if (typeof call?.arguments === "string") call.arguments = hide(call.arguments);
    }
    for (const key of Object.keys(body)) if (!SKIPPED.includes(key)) body[key] &&= hideIn(body[key]);
  },

  ...replaceInStream(PLACEHOLDER, ([placeholder], ctx) => valuesOf(ctx).get(placeholder) ?? placeholder),
});
